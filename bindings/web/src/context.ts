// Getting a WebGL 2 context that silt can run on, or saying why there is none.
import type { SiltOptions } from "./api.js";
import { SiltError } from "./error.js";

/** silt writes straight alpha, and smooths edges by supersampling. */
const ATTRIBUTES: WebGLContextAttributes = {
  antialias: false,
  premultipliedAlpha: false,
  powerPreference: "high-performance",
};

export function lostContext(): SiltError {
  return new SiltError(
    "device",
    "the browser lost the WebGL context, and every world with it; load the scene again once it is restored",
  );
}

export function openContext({ canvas, gl }: SiltOptions): WebGL2RenderingContext {
  if (gl && canvas) throw new SiltError("input", "give createSilt a canvas or a gl, not both");
  if (gl) {
    if (typeof gl.fenceSync === "function") return gl;
    throw new SiltError("unsupported", "silt needs WebGL 2, and this is not a WebGL 2 context");
  }
  if (canvas === null || (canvas && typeof canvas.getContext !== "function")) {
    throw new SiltError("input", "'canvas' must be a canvas element or an OffscreenCanvas");
  }
  const made = (canvas ?? new OffscreenCanvas(1280, 720)).getContext("webgl2", ATTRIBUTES);
  if (!made) {
    throw new SiltError(
      "unsupported",
      "silt needs WebGL 2, which this browser lacks or has turned off, unless the canvas already has another kind of context",
    );
  }
  return made;
}

/** A restored context has to be asked again. */
export function requireFloatTargets(gl: WebGL2RenderingContext): void {
  if (gl.isContextLost()) throw lostContext();
  if (!gl.getExtension("EXT_color_buffer_float")) {
    throw new SiltError(
      "unsupported",
      "silt needs to draw into float textures (EXT_color_buffer_float), which this device cannot",
    );
  }
}
