// A world's pictures: in a framebuffer, or read back.
import type { Picture, View } from "./api.js";
import type { Engine } from "./engine.js";
import type { Struct } from "./structs.js";

/** A silt_view with these changes. A fitted camera depends on some of them, and yields to others. */
export function changedView(
  engine: Engine,
  world: number,
  base: Struct,
  changes: Partial<View>,
  dimensions: number,
): Struct {
  const view = base.copy().write(changes, dimensions);
  if (view.read<{ fit: boolean }>().fit) {
    view.write({ overlay: false });
    engine.ask("silt_view_fit", view, world);
    view.write(changes, dimensions);
  }
  return view;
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
