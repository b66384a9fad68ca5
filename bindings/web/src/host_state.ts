// Working in the page's own context: keeping its state, and putting it back. The C engine cannot,
// since the page's objects have no numbers there.

type GL = WebGL2RenderingContext;
type Four<T> = [T, T, T, T];

/** silt uses no more texture units or uniform blocks; see gl/device/context.h and program.h. */
const UNITS = 48;
const BLOCKS = 5;

const SWITCHES = [
  "BLEND",
  "CULL_FACE",
  "DEPTH_TEST",
  "DITHER",
  "POLYGON_OFFSET_FILL",
  "RASTERIZER_DISCARD",
  "SAMPLE_ALPHA_TO_COVERAGE",
  "SAMPLE_COVERAGE",
  "SCISSOR_TEST",
  "STENCIL_TEST",
] as const;

const STORES = {
  PACK_ALIGNMENT: 4,
  PACK_ROW_LENGTH: 0,
  PACK_SKIP_PIXELS: 0,
  PACK_SKIP_ROWS: 0,
  UNPACK_ALIGNMENT: 4,
  UNPACK_FLIP_Y_WEBGL: 0,
  UNPACK_PREMULTIPLY_ALPHA_WEBGL: 0,
  UNPACK_ROW_LENGTH: 0,
  UNPACK_SKIP_PIXELS: 0,
  UNPACK_SKIP_ROWS: 0,
};

const BUFFERS = [
  "ARRAY",
  "COPY_READ",
  "COPY_WRITE",
  "PIXEL_PACK",
  "PIXEL_UNPACK",
  "UNIFORM",
] as const;

/** Gives what silt assumes its initial value. Returns the function that undoes that, and silt's work. */
export function borrow(gl: GL): () => void {
  // The page's own errors would be taken for silt's.
  for (let left = 8; left > 0 && gl.getError() !== gl.NO_ERROR;) left--;

  const undo: (() => void)[] = [];
  const keep = <T>(name: GLenum, set: (value: T) => void, initial?: T): void => {
    const value = gl.getParameter(name) as T;
    undo.push(() => set(value));
    if (initial !== undefined) set(initial);
  };

  for (const name of SWITCHES) {
    keep<boolean>(gl[name], (on) => (on ? gl.enable(gl[name]) : gl.disable(gl[name])), false);
  }
  for (const name of Object.keys(STORES) as (keyof typeof STORES)[]) {
    keep<number>(gl[name], (value) => gl.pixelStorei(gl[name], value), STORES[name]);
  }
  for (const name of BUFFERS) {
    const bind = (buffer: WebGLBuffer | null): void => gl.bindBuffer(gl[`${name}_BUFFER`], buffer);
    keep(gl[`${name}_BUFFER_BINDING`], bind, null);
  }
  for (let block = 0; block < BLOCKS; block++) undo.push(keepBlock(gl, block));

  keep<GLenum>(gl.ACTIVE_TEXTURE, (unit) => gl.activeTexture(unit));
  const units = Math.min(gl.getParameter(gl.MAX_TEXTURE_IMAGE_UNITS) as number, UNITS);
  for (let unit = 0; unit < units; unit++) {
    gl.activeTexture(gl.TEXTURE0 + unit);
    keep<WebGLTexture | null>(gl.TEXTURE_BINDING_2D, (texture) => {
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.bindTexture(gl.TEXTURE_2D, texture);
    });
    keep<WebGLSampler | null>(gl.SAMPLER_BINDING, (sampler) => gl.bindSampler(unit, sampler), null);
  }

  // A program that was deleted while in use is gone once another has been used.
  keep<WebGLProgram | null>(gl.CURRENT_PROGRAM, (used) =>
    gl.useProgram(gl.isProgram(used) ? used : null),
  );
  keep<WebGLVertexArrayObject | null>(gl.VERTEX_ARRAY_BINDING, (array) =>
    gl.bindVertexArray(array),
  );
  keep<WebGLRenderbuffer | null>(gl.RENDERBUFFER_BINDING, (bound) =>
    gl.bindRenderbuffer(gl.RENDERBUFFER, bound),
  );
  for (const name of ["DRAW_FRAMEBUFFER", "READ_FRAMEBUFFER"] as const) {
    keep<WebGLFramebuffer | null>(gl[`${name}_BINDING`], (bound) =>
      gl.bindFramebuffer(gl[name], bound),
    );
  }

  keep<Four<number>>(gl.VIEWPORT, (box) => gl.viewport(...box));
  keep<Four<number>>(gl.COLOR_CLEAR_VALUE, (color) => gl.clearColor(...color));
  keep<Four<boolean>>(gl.COLOR_WRITEMASK, (mask) => gl.colorMask(...mask), [
    true,
    true,
    true,
    true,
  ]);
  keep<boolean>(gl.DEPTH_WRITEMASK, (mask) => gl.depthMask(mask));
  keep<number>(gl.DEPTH_CLEAR_VALUE, (depth) => gl.clearDepth(depth), 1);
  keep<[number, number]>(gl.DEPTH_RANGE, (range) => gl.depthRange(...range), [0, 1]);
  keep<GLenum>(gl.DEPTH_FUNC, (test) => gl.depthFunc(test), gl.LESS);
  keep<GLenum>(gl.FRONT_FACE, (winding) => gl.frontFace(winding), gl.CCW);
  keep<number>(gl.LINE_WIDTH, (width) => gl.lineWidth(width), 1);
  undo.push(keepBlending(gl));
  gl.blendEquation(gl.FUNC_ADD);

  return () => undo.reverse().forEach((step) => step());
}

function keepBlock(gl: GL, block: number): () => void {
  const buffer = gl.getIndexedParameter(gl.UNIFORM_BUFFER_BINDING, block) as WebGLBuffer | null;
  const [start = 0, size = 0] = buffer
    ? [gl.UNIFORM_BUFFER_START, gl.UNIFORM_BUFFER_SIZE].map(
        (name) => gl.getIndexedParameter(name, block) as number,
      )
    : [];
  return () =>
    size
      ? gl.bindBufferRange(gl.UNIFORM_BUFFER, block, buffer, start, size)
      : gl.bindBufferBase(gl.UNIFORM_BUFFER, block, buffer);
}

function keepBlending(gl: GL): () => void {
  const get = (name: GLenum): GLenum => gl.getParameter(name) as GLenum;
  const factors = [gl.BLEND_SRC_RGB, gl.BLEND_DST_RGB, gl.BLEND_SRC_ALPHA, gl.BLEND_DST_ALPHA].map(
    get,
  );
  const equations = [gl.BLEND_EQUATION_RGB, gl.BLEND_EQUATION_ALPHA].map(get);
  return () => {
    gl.blendFuncSeparate(...(factors as Four<GLenum>));
    gl.blendEquationSeparate(...(equations as [GLenum, GLenum]));
  };
}
