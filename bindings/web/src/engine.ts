// One instance of the C engine on one WebGL context, and the way that calls enter it. A lost context
// or a crash ends the instance, which frees all that it held at once.
import instantiate, { type Module } from "emscripten-engine";
import type { DeviceInfo } from "./api.js";
import { fetchBytes } from "./bytes.js";
import { lostContext, requireFloatTargets } from "./context.js";
import { CODES, SiltError, reason } from "./error.js";
import { Heap } from "./heap.js";
import { borrow } from "./host_state.js";
import { type Layout, Struct, readLayouts } from "./structs.js";

/** The build exports each function that the source names in quotes. */
export type CFunction = `silt_${string}`;
type Argument = number | string | Struct;

const BACKEND_FRAGMENT = 2;
const DEVICE_DEBUG = 1;
const DEVICE_GLES = 2;
const MESSAGE_OFFSET = 4;

export class Engine {
  readonly heap: Heap;
  readonly device: number;
  readonly registry: number;
  /** A number in Emscripten's table that is kept for the page's framebuffers. */
  readonly foreignFramebuffer: number;

  private cause: SiltError | null = null;
  private readonly layouts: Map<string, Layout>;
  private readonly callbacks = new Map<
    string,
    { pointer: number; body: (...values: number[]) => unknown }
  >();
  private depth = 0;
  private giveBack: (() => void) | null = null;

  static async create(
    gl: WebGL2RenderingContext,
    shared: boolean,
    debug: boolean,
  ): Promise<Engine> {
    requireFloatTargets(gl);
    const url = new URL("./silt.wasm", import.meta.url);
    const wasmBinary = await fetchBytes(url, "unsupported");
    // Development servers answer with their front page for any file that they lack.
    if (new TextDecoder().decode(wasmBinary.subarray(0, 4)) !== "\0asm") {
      throw new SiltError(
        "unsupported",
        `${url.href} is not WebAssembly; silt.wasm must be served from beside silt.js`,
      );
    }
    const module = await instantiate({ wasmBinary }).catch((cause: unknown) => {
      throw /memory/i.test(reason(cause))
        ? new SiltError("memory", "out of memory: the browser has too little to start silt")
        : new SiltError("unsupported", `silt.wasm cannot be started: ${reason(cause)}`);
    });
    return new Engine(module, gl, shared, debug);
  }

  private constructor(
    readonly module: Module,
    readonly gl: WebGL2RenderingContext,
    private readonly shared: boolean,
    debug: boolean,
  ) {
    requireFloatTargets(gl);
    module.GL.makeContextCurrent(module.GL.registerContext(gl, { majorVersion: 2 }));
    this.foreignFramebuffer = module.GL.getNewId(module.GL.framebuffers);
    this.heap = new Heap(module);
    this.layouts = readLayouts(this.heap, this.get("silt_web_members"));
    this.registry = this.call("silt_registry_create", 0, 0);
    // In a shared context, an error that silt left unread would be taken for the page's.
    const flags = DEVICE_GLES | (debug || shared ? DEVICE_DEBUG : 0);
    this.device = this.scope(() => {
      const desc = this.defaults("device_desc", "silt_web_device_defaults");
      return this.call("silt_device_create", desc.write({ backend: BACKEND_FRAGMENT, flags }));
    });
  }

  get info(): DeviceInfo {
    return this.struct("device_info", this.get("silt_device_get_info", this.device)).read();
  }

  /** Why it can no longer be used. */
  get ended(): SiltError | null {
    return (this.cause ??= this.gl.isContextLost() ? lostContext() : null);
  }

  /** Deletes its WebGL objects without entering C, which may have crashed. */
  end(cause: SiltError): SiltError {
    const { gl, module } = this;
    if (!this.ended) {
      module.GL.buffers.forEach((buffer) => gl.deleteBuffer(buffer));
      module.GL.framebuffers[this.foreignFramebuffer] = null;
      module.GL.framebuffers.forEach((framebuffer) => gl.deleteFramebuffer(framebuffer));
      module.GL.programs.forEach((program) => gl.deleteProgram(program));
      module.GL.renderbuffers.forEach((renderbuffer) => gl.deleteRenderbuffer(renderbuffer));
      module.GL.syncs.forEach((sync) => gl.deleteSync(sync));
      module.GL.textures.forEach((texture) => gl.deleteTexture(texture));
      module.GL.vaos.forEach((array) => gl.deleteVertexArray(array));
    }
    return (this.cause ??= cause);
  }

  /** Until the outermost scope ends, allocations last, and a shared context stays silt's. */
  scope<T>(work: () => T): T {
    if (this.ended) throw this.ended;
    this.depth++;
    try {
      return work();
    } finally {
      if (--this.depth === 0) {
        this.heap.release();
        if (!this.gl.isContextLost()) this.giveBack?.();
        this.giveBack = null;
      }
    }
  }

  /** For a function that makes no GL call, or only asks about a fence. */
  get(name: CFunction, ...values: Argument[]): number {
    return this.scope(() => {
      const numbers = values.map((value) =>
        value instanceof Struct
          ? value.address
          : typeof value === "string"
            ? this.heap.text(value)
            : value,
      );
      try {
        return (this.module[`_${name}`] as (...values: number[]) => number)(...numbers);
      } catch (cause) {
        throw this.end(
          new SiltError(
            "solver",
            `silt or a solver crashed in ${name} (${reason(cause)}), and every world is lost`,
          ),
        );
      }
    });
  }

  /** For one that may use GL. */
  act(name: CFunction, ...values: Argument[]): number {
    return this.scope(() => {
      if (this.shared) this.giveBack ??= borrow(this.gl);
      return this.get(name, ...values);
    });
  }

  /** For one that also ends with a silt_error. */
  call(name: CFunction, ...values: Argument[]): number {
    return this.checked((error) => this.act(name, ...values, error));
  }

  /** For one that ends with a silt_error, but makes no GL call. */
  ask(name: CFunction, ...values: Argument[]): number {
    return this.checked((error) => this.get(name, ...values, error));
  }

  /** The results of a function that takes an index last, and gives NULL past the end. */
  list(name: CFunction, owner: number): number[] {
    const rows: number[] = [];
    for (let row; (row = this.get(name, owner, rows.length));) rows.push(row);
    return rows;
  }

  /** Resolves in a later task, once this is so. */
  async until(done: () => boolean): Promise<void> {
    while (!this.scope(done)) await new Promise((resume) => setTimeout(resume));
  }

  /** Without an address, a new one of zeros. */
  struct(type: string, address?: number): Struct {
    const layout = this.layouts.get(type) as Layout;
    return new Struct(this.heap, layout, address ?? this.heap.zeroed(layout.size));
  }

  defaults(type: string, fill: CFunction): Struct {
    const desc = this.struct(type);
    this.get(fill, desc);
    return desc;
  }

  /** A C function pointer. Each role has one, which runs the body that it was last given. */
  callback(role: string, signature: string, body: (...values: number[]) => unknown): number {
    const slot = this.callbacks.get(role) ?? { pointer: 0, body };
    slot.body = body;
    slot.pointer ||= this.module.addFunction((...values) => slot.body(...values), signature);
    this.callbacks.set(role, slot);
    return slot.pointer;
  }

  /** A silt_warn_fn. It only collects, since a listener might throw, or call silt. */
  collector(warnings: string[]): number {
    return this.callback("warn", "vii", (_, text) => warnings.push(this.heap.readText(text)));
  }

  /** Fills in a callback's silt_error. */
  fail(address: number, { code, message }: SiltError): 0 {
    const error = this.struct("error", address).write({ code: CODES.indexOf(code) + 1 });
    const room = this.heap.bytes
      .subarray(address + MESSAGE_OFFSET, address + error.layout.size)
      .fill(0);
    new TextEncoder().encodeInto(message, room.subarray(0, -1));
    return 0;
  }

  private checked(run: (error: Struct) => number): number {
    return this.scope(() => {
      const error = this.struct("error");
      const result = run(error);
      if (result) return result;
      if (this.ended) throw this.ended;
      const code = CODES[error.read<{ code: number }>().code - 1] ?? "device";
      throw new SiltError(code, this.heap.readText(error.address + MESSAGE_OFFSET));
    });
  }
}
