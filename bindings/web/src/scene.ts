// Loading a scene. The C reader cannot wait, so it stops at the first thing that has still to be
// fetched or parsed, and is run again once that has been.
import type { FileData, LoadOptions, MeshArrays } from "./api.js";
import { createMesh } from "./arrays.js";
import { fetchBytes, isFileData, toBytes } from "./bytes.js";
import type { Engine } from "./engine.js";
import { SiltError, reason } from "./error.js";
import type { WantedAnimation } from "./mesh/read_mesh.js";
import type { Solvers } from "./solvers.js";

/** A scene's files are here only while it is read. */
const FOLDER = "/scene";

/** JSON is YAML. */
function describe(scene: object): string {
  return JSON.stringify(
    scene,
    (key, value: unknown) => {
      if (typeof value === "number" && !Number.isFinite(value)) {
        throw new SiltError("input", `the scene has ${value} at '${key}'`);
      }
      return ArrayBuffer.isView(value) ? Array.from(value as Float32Array) : value;
    },
    1,
  );
}

function normalize(path: string): string {
  const parts: string[] = [];
  for (const part of path.split(/[/\\]/)) {
    if (part === ".." && parts.length && parts.at(-1) !== "..") parts.pop();
    else if (part && part !== ".") parts.push(part);
  }
  return parts.join("/");
}

/** By its path or else, since dropped files have no folders, by its bare name. */
function lookUp<T>(table: Record<string, T> | undefined, path: string): T | undefined {
  const named = new Map(
    Object.entries(table ?? {}).map(([name, value]) => [normalize(name), value]),
  );
  return named.get(normalize(path)) ?? named.get(normalize(path).split("/").at(-1) ?? "");
}

function asSiltError(thrown: unknown): SiltError {
  if (thrown instanceof SiltError) return thrown;
  return new SiltError(thrown instanceof RangeError ? "memory" : "input", reason(thrown));
}

/** A name is never taken for a URL, so a scene cannot reach another site. */
export async function readFile(path: string, { files, baseUrl }: LoadOptions): Promise<Uint8Array> {
  const given: FileData | undefined = lookUp(files, path);
  if (given !== undefined) return toBytes(given);
  if (baseUrl === undefined) {
    throw new SiltError("input", `cannot read ${normalize(path)}: it is not among the files given`);
  }
  const relative = normalize(path).split("/").map(encodeURIComponent).join("/");
  return fetchBytes(new URL(relative, new URL(baseUrl, location.href)), "input");
}

export async function parseMesh(
  path: string,
  bytes: Uint8Array,
  options: LoadOptions,
  wanted?: WantedAnimation,
): Promise<MeshArrays> {
  const { readMesh } = await import("./mesh/read_mesh.js");
  const beside = (name: string): Promise<Uint8Array> => readFile(`${path}/../${name}`, options);
  return readMesh(path, bytes, beside, wanted).catch((cause: unknown) => {
    throw new SiltError(asSiltError(cause).code, `${path}: ${reason(cause)}`);
  });
}

class SceneLoad {
  readonly warnings: string[] = [];
  private readonly settled = new Map<string, unknown>();
  private readonly written = new Set<string>();
  private readonly awaited = new Map<string, Promise<unknown>>();

  constructor(
    private readonly engine: Engine,
    private readonly solvers: Solvers,
    private readonly options: LoadOptions,
  ) {}

  async run(text: Uint8Array): Promise<number> {
    for (;;) {
      try {
        return this.engine.scope(() => this.attempt(text));
      } catch (cause) {
        if (this.awaited.size === 0) throw cause;
      } finally {
        this.written.forEach((path) => this.engine.module.FS.unlink(path));
        this.written.clear();
      }
      await Promise.all(this.awaited.values());
      this.awaited.clear();
    }
  }

  private attempt(text: Uint8Array): number {
    const { engine, options } = this;
    const path = (options.name ?? "").split(/[/\\]/).at(-1) || "scene.yaml";
    engine.module.FS.mkdirTree(FOLDER);
    engine.module.FS.chdir(FOLDER);
    this.write(path, text);
    this.warnings.length = 0;
    const desc = engine.defaults("scene_desc", "silt_web_scene_defaults").write({
      path,
      overrides: engine.heap.texts(options.overrides ?? []),
      overrideCount: options.overrides?.length,
      maxParticles: options.maxParticles,
      maxTriangles: options.maxTriangles,
      device: engine.device,
      warn: engine.collector(this.warnings),
      onInput: this.hook("input", (file) => this.provide(file)),
      loadMesh: this.hook("mesh", (file) => createMesh(engine, this.mesh(file))),
      loadAnimation: engine.callback("animation", "iiiidii", (_, file, name, fps, loop, error) =>
        this.answer(error, () => {
          const wanted = { name: engine.heap.readText(name), fps, loop: Boolean(loop) };
          return createMesh(engine, this.mesh(engine.heap.readText(file), wanted));
        }),
      ),
      findSolver: this.hook("solver", (name) => this.solver(name)),
    });
    return engine.call("silt_scene_load", desc, engine.registry);
  }

  private hook(role: string, body: (name: string) => number): number {
    return this.engine.callback(role, "iiii", (_, name, error) =>
      this.answer(error, () => body(this.engine.heap.readText(name))),
    );
  }

  private answer(error: number, body: () => number): number {
    try {
      return body();
    } catch (cause) {
      return this.engine.fail(error, asSiltError(cause));
    }
  }

  /** What `get` gave or threw. The first time, this stops the attempt instead. */
  private need<T>(key: string, get: () => Promise<T>): T {
    if (!this.settled.has(key)) {
      const settle = (result: unknown): unknown => this.settled.set(key, result);
      if (!this.awaited.has(key)) this.awaited.set(key, get().catch(asSiltError).then(settle));
      throw new SiltError("stopped", "waiting");
    }
    const result = this.settled.get(key);
    if (result instanceof SiltError) throw result;
    return result as T;
  }

  private solver(name: string): number {
    const { engine, solvers } = this;
    if (!solvers.linked(engine, name))
      this.need(`solver ${name}`, () => solvers.find(engine, name));
    return solvers.linked(engine, name) ?? 0;
  }

  private provide(path: string): number {
    if (!this.written.has(path)) {
      // A mesh that is given as arrays leaves an empty file, by which a sequence finds it.
      const given = lookUp(this.options.meshes, path) && new Uint8Array();
      this.write(path, given ?? this.need(`file ${path}`, () => readFile(path, this.options)));
    }
    return 1;
  }

  private mesh(path: string, wanted?: WantedAnimation): MeshArrays {
    const bytes = this.settled.get(`file ${path}`) as Uint8Array;
    return (
      lookUp(this.options.meshes, path) ??
      this.need(`mesh ${path} ${JSON.stringify(wanted)}`, () =>
        parseMesh(path, bytes, this.options, wanted),
      )
    );
  }

  private write(path: string, bytes: Uint8Array): void {
    const { FS } = this.engine.module;
    const absolute = path.startsWith("/") ? path : `${FOLDER}/${path}`;
    const resolved = `/${normalize(absolute).replace(/^(\.\.\/)+/, "")}`;
    if (resolved.startsWith(`${FOLDER}/`) && FS.analyzePath(path).exists) return;
    try {
      if (resolved.startsWith("/solvers/")) throw new Error("reserved");
      FS.mkdirTree(resolved.slice(0, resolved.lastIndexOf("/")));
      FS.writeFile(resolved, bytes);
      this.written.add(resolved);
    } catch (cause) {
      throw cause instanceof RangeError
        ? cause
        : new SiltError("input", `a file cannot be called ${path}`);
    }
  }
}

/** A silt_scene, for the caller to destroy. */
export async function loadScene(
  engine: Engine,
  solvers: Solvers,
  scene: FileData | object,
  options: LoadOptions,
): Promise<{ address: number; warnings: string[] }> {
  if (!scene && scene !== "")
    throw new SiltError("input", "a scene must be text, bytes or an object");
  const load = new SceneLoad(engine, solvers, options);
  const address = await load.run(await toBytes(isFileData(scene) ? scene : describe(scene)));
  return { address, warnings: load.warnings };
}
