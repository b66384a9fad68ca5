// The library's entry: one context, its engine, its solvers and its worlds.
import type * as api from "./api.js";
import { fetchBytes, toBytes } from "./bytes.js";
import { lostContext, openContext } from "./context.js";
import { Engine } from "./engine.js";
import { SiltError } from "./error.js";
import { loadScene, parseMesh, readFile } from "./scene.js";
import { Solvers } from "./solvers.js";
import { World } from "./world.js";

export type * from "./api.js";
export { type ErrorCode, type Location, locate, SiltError } from "./error.js";

class Silt implements api.Silt {
  private readonly solvers = new Solvers();
  private readonly worlds = new Set<World>();
  private readonly listening = new AbortController();
  private lastInfo: api.DeviceInfo;
  private starting: Promise<Engine> | null = null;

  constructor(
    readonly gl: WebGL2RenderingContext,
    private readonly options: api.SiltOptions,
    private engine: Engine,
  ) {
    this.lastInfo = engine.info;
    const { signal } = this.listening;
    const onLost = (event: Event): void => {
      event.preventDefault(); // or it would never be restored
      this.engine.end(lostContext());
      options.onContextLost?.(lostContext());
    };
    gl.canvas.addEventListener("webglcontextlost", onLost, { signal });
    gl.canvas.addEventListener("webglcontextrestored", () => options.onContextRestored?.(), {
      signal,
    });
  }

  get info(): api.DeviceInfo {
    return (this.lastInfo = this.engine.ended ? this.lastInfo : this.engine.info);
  }

  get solverNames(): string[] {
    return this.solvers.names;
  }

  async solver(name: string): Promise<api.Solver> {
    return this.solvers.find(await this.livingEngine(), name);
  }

  async loadSolver(source: Parameters<api.Silt["loadSolver"]>[0]): Promise<api.Solver> {
    const isUrl = typeof source === "string" || source instanceof URL;
    const bytes = isUrl ? await fetchBytes(source, "solver") : (await toBytes(source)).slice();
    const label = isUrl ? String(source) : source instanceof File ? source.name : "this solver";
    return this.solvers.add(await this.livingEngine(), bytes, label);
  }

  async load(scene: api.FileData | object, options: api.LoadOptions = {}): Promise<api.World> {
    const { solvers, worlds } = this;
    const engine = await this.livingEngine();
    const warn =
      options.onWarning ??
      this.options.onWarning ??
      ((message) => console.warn(`silt: ${message}`));
    const { address, warnings } = await loadScene(engine, solvers, scene, options);
    const world = new World({ engine, solvers, worlds, warn }, address);
    warnings.forEach((warning) => warn(warning));
    return world;
  }

  resize(width: number, height: number): void {
    const { canvas } = this.gl;
    if (![width, height].every((side) => Number.isInteger(side) && side > 0)) {
      throw new SiltError(
        "input",
        `a canvas's sides must be whole numbers of pixels, not ${width} x ${height}`,
      );
    }
    // Setting either clears the canvas.
    if (canvas.width !== width) canvas.width = width;
    if (canvas.height !== height) canvas.height = height;
  }

  dispose(): void {
    this.listening.abort();
    this.worlds.forEach((world) => world.dispose());
    this.engine.end(disposed());
  }

  /** A new one, if the last has ended. */
  private async livingEngine(): Promise<Engine> {
    const { gl, options, listening } = this;
    if (this.engine.ended && !listening.signal.aborted) {
      this.starting ??= startEngine(gl, options).finally(() => (this.starting = null));
      this.engine = await this.starting;
    }
    if (!listening.signal.aborted) return this.engine;
    this.engine.end(disposed());
    throw disposed();
  }
}

function disposed(): SiltError {
  return new SiltError("input", "this silt was disposed");
}

function startEngine(gl: WebGL2RenderingContext, options: api.SiltOptions): Promise<Engine> {
  return Engine.create(gl, Boolean(options.gl), Boolean(options.debug));
}

export async function createSilt(options: api.SiltOptions = {}): Promise<api.Silt> {
  const gl = openContext(options);
  return new Silt(gl, options, await startEngine(gl, options));
}

/** A mesh file's arrays, as a scene that named it would have them. */
export async function readMesh(
  file: string,
  options: Pick<api.LoadOptions, "files" | "baseUrl">,
): Promise<api.MeshArrays> {
  return parseMesh(file, await readFile(file, options), options);
}
