// A world's pictures: in a framebuffer, or read back.
import type { Environment, Picture, View } from "./api.js";
import type { Engine } from "./engine.js";
import { SiltError } from "./error.js";
import { choose, type Struct } from "./structs.js";

const TONEMAPS = ["none", "filmic", "reinhard"] as const;
const AT_REST = { position: [0, 0, 0], target: [0, 0, 0], fov: 0, span: 0 };

/** A silt_view with these changes. A fitted camera depends on some of them, and yields to others. */
export function changedView(
  engine: Engine,
  world: number,
  base: Struct,
  given: Partial<View>,
  dimensions: number,
): Struct {
  const view = base.copy();
  for (const [key, rate] of Object.entries(AT_REST)) {
    if (given[key as keyof View] !== undefined) view.write({ [`${key}Rate`]: rate });
  }
  const changes = { ...given, tonemap: choose("tonemap", given.tonemap, TONEMAPS) };
  view.write(changes, dimensions);
  if (view.read<{ fit: boolean }>().fit) {
    view.write({ overlay: false });
    engine.ask("silt_view_fit", view, world);
    view.write(changes, dimensions);
  }
  return view;
}

export function readView(view: Struct): View {
  const members = view.read<Omit<View, "tonemap"> & { tonemap: 0 | 1 | 2; fit?: boolean }>();
  delete members.fit;
  return { ...members, tonemap: TONEMAPS[members.tonemap] };
}

export function setEnvironment(engine: Engine, world: number, image: Environment | null): void {
  if (image === null) return void engine.call("silt_world_set_environment", world, 0, 0, 0);
  const { data, width, height } = { ...image };
  const pixels = Number.isInteger(width) && Number.isInteger(height) ? width * height : NaN;
  const channels = data instanceof Float32Array ? data.length / pixels : 0;
  if (channels !== 3 && channels !== 4) {
    throw new SiltError(
      "input",
      "an environment needs a width, a height, and data: a Float32Array of 3 or 4 numbers a pixel",
    );
  }
  const rgb = channels === 3 ? data : data.filter((_, i) => i % 4 < 3);
  engine.scope(() =>
    engine.call("silt_world_set_environment", world, engine.heap.copy(rgb), width, height),
  );
}

/** The engine knows a framebuffer by its number in Emscripten's table, which is lent for the call. */
export function draw(
  engine: Engine,
  world: number,
  view: Struct,
  framebuffer: WebGLFramebuffer | null,
): void {
  const table = engine.module.GL.framebuffers;
  const id = framebuffer ? engine.foreignFramebuffer : 0;
  table[id] = framebuffer;
  try {
    engine.call("silt_world_draw", world, view, id);
  } finally {
    table[id] = null;
  }
}

/** `view` is used before this first waits. */
export async function capture(engine: Engine, world: number, view: Struct): Promise<Picture> {
  const { gl, heap } = engine;
  const { width, height } = view.read<View>();
  const canvas = engine.call("silt_canvas_create", engine.device, width, height);
  let fence: WebGLSync | null = null;
  try {
    engine.call("silt_canvas_draw", canvas, world, view);
    fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl.flush();
    await engine.until(() => !fence || gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.SIGNALED);
    return engine.scope(() => {
      const pixels = heap.zeroed(4 * width * height);
      engine.call("silt_canvas_take", canvas, pixels);
      return {
        width,
        height,
        data: new Uint8ClampedArray(heap.readBytes(pixels, 4 * width * height)),
      };
    });
  } finally {
    if (!engine.ended) {
      gl.deleteSync(fence);
      engine.act("silt_canvas_destroy", canvas);
    }
  }
}
