// The solvers that scenes can name. Each outlives the engines that it is linked into.
import type { Field, Param, Solver } from "./api.js";
import { fetchBytes } from "./bytes.js";
import type { Engine } from "./engine.js";
import { SiltError } from "./error.js";
import { readFields, readParams } from "./params.js";
import { link } from "./side_module.js";

/** Written out, so that a bundler sees each file. */
const BUILT_IN = new Map([
  ["boids", new URL("./solvers/boids.wasm", import.meta.url)],
  ["cloth", new URL("./solvers/cloth.wasm", import.meta.url)],
  ["dfsph", new URL("./solvers/dfsph.wasm", import.meta.url)],
  ["elastic", new URL("./solvers/elastic.wasm", import.meta.url)],
  ["flip", new URL("./solvers/flip.wasm", import.meta.url)],
  ["foam", new URL("./solvers/foam.wasm", import.meta.url)],
  ["mpm", new URL("./solvers/mpm.wasm", import.meta.url)],
  ["pbd", new URL("./solvers/pbd.wasm", import.meta.url)],
  ["soft", new URL("./solvers/soft.wasm", import.meta.url)],
  ["sph", new URL("./solvers/sph.wasm", import.meta.url)],
  ["verlet", new URL("./solvers/verlet.wasm", import.meta.url)],
  ["vfx", new URL("./solvers/vfx.wasm", import.meta.url)],
]);
const COMPUTE_ONLY = ["nbody"];

type Link = Awaited<ReturnType<typeof link>>;

export class LoadedSolver implements Solver {
  readonly name: string;
  readonly summary: string;
  readonly params: Param[];
  readonly fields: Field[];
  readonly #bytes: Uint8Array<ArrayBuffer>;
  readonly #originals = new Map<string, string>();
  readonly #edits = new Map<string, string>();
  readonly #links = new WeakMap<Engine, Link>();
  #clock = 0;

  constructor(engine: Engine, bytes: Uint8Array<ArrayBuffer>, first: Link) {
    const { address } = first;
    this.name = engine.heap.readText(engine.get("silt_solver_name", address));
    this.summary = engine.heap.readText(engine.get("silt_solver_summary", address));
    this.params = readParams(engine, address);
    this.fields = readFields(engine, address);
    for (const source of engine.list("silt_solver_source", address)) {
      const { file, text } = engine.struct("source", source).read<{ file: string; text: string }>();
      this.#originals.set(file, text);
    }
    this.#bytes = bytes;
    this.#links.set(engine, first);
  }

  get sources(): Record<string, string> {
    return Object.fromEntries([...this.#originals, ...this.#edits]);
  }

  linkIn(engine: Engine): Link | undefined {
    return this.#links.get(engine);
  }

  async linkInto(engine: Engine): Promise<Link> {
    const made = this.#links.get(engine) ?? (await link(engine, this.#bytes, this.name));
    if (!this.#links.has(engine)) {
      this.#links.set(engine, made);
      this.#edits.forEach((glsl, file) => this.#save(engine, file, glsl));
    }
    return this.#links.get(engine) ?? made;
  }

  /** The engine takes up a file that is newer than the solver when a world is reloaded. */
  edit(engine: Engine, file: string, glsl: string | null, reload: () => void): void {
    const original = this.#originals.get(file);
    if (original === undefined) {
      const known = [...this.#originals.keys()].join(", ");
      throw new SiltError(
        "input",
        `the ${this.name} solver has no source '${file}'; it has ${known}`,
      );
    }
    if (glsl !== null && typeof glsl !== "string")
      throw new SiltError("input", "GLSL must be text");
    this.#save(engine, file, glsl ?? original);
    try {
      reload();
    } catch (cause) {
      this.#save(engine, file, this.#edits.get(file) ?? original);
      throw cause;
    }
    this.#edits.set(file, glsl ?? original);
  }

  #save(engine: Engine, file: string, glsl: string): void {
    const path = `${this.#links.get(engine)?.folder}/${file}`;
    engine.module.FS.writeFile(path, glsl);
    engine.module.FS.utime(path, 0, 1000 * ++this.#clock);
  }
}

export class Solvers {
  private readonly named = new Map<string, LoadedSolver>();
  private readonly fetching = new Map<string, Promise<LoadedSolver>>();
  private readonly all: LoadedSolver[] = [];

  get names(): string[] {
    return [...new Set([...BUILT_IN.keys(), ...this.named.keys()])].sort();
  }

  async add(engine: Engine, bytes: Uint8Array<ArrayBuffer>, label: string): Promise<LoadedSolver> {
    const solver = await this.create(engine, bytes, label);
    this.named.set(solver.name, solver);
    return solver;
  }

  async find(engine: Engine, name: string): Promise<LoadedSolver> {
    const solver = this.named.get(name) ?? (await this.builtIn(engine, name));
    await solver.linkInto(engine);
    return solver;
  }

  has(solver: LoadedSolver): boolean {
    return this.all.includes(solver);
  }

  /** Without waiting: the silt_solver, if `find` has been awaited. */
  linked(engine: Engine, name: string): number | undefined {
    return this.named.get(name)?.linkIn(engine)?.address;
  }

  /** The solver that a silt_solver is a build of. */
  of(engine: Engine, address: number): LoadedSolver {
    const path = engine.heap.readText(engine.get("silt_solver_path", address));
    return this.all.find((solver) =>
      path.startsWith(`${solver.linkIn(engine)?.folder}/`),
    ) as LoadedSolver;
  }

  private async create(
    engine: Engine,
    bytes: Uint8Array<ArrayBuffer>,
    label: string,
  ): Promise<LoadedSolver> {
    const solver = new LoadedSolver(engine, bytes, await link(engine, bytes, label));
    this.all.push(solver);
    return solver;
  }

  private async builtIn(engine: Engine, name: string): Promise<LoadedSolver> {
    const url = BUILT_IN.get(name);
    if (!url)
      throw new SiltError(COMPUTE_ONLY.includes(name) ? "unsupported" : "solver", this.lack(name));
    const fetching =
      this.fetching.get(name) ??
      fetchBytes(url, "solver")
        .then((bytes) => this.create(engine, bytes, `${name}.wasm`))
        .finally(() => this.fetching.delete(name));
    this.fetching.set(name, fetching);
    const fetched = await fetching;
    const solver = this.named.get(name) ?? fetched;
    this.named.set(name, solver);
    return solver;
  }

  private lack(name: string): string {
    if (COMPUTE_ONLY.includes(name))
      return `the ${name} solver needs compute shaders, which WebGL 2 lacks`;
    return /[./]/.test(name)
      ? `'${name}' is a path, and a scene may not load code; load the solver's .wasm first, and give its name`
      : `there is no solver '${name}'; there are ${this.names.join(", ")}`;
  }
}
