// How many pixels to draw: all of the screen's, unless drawing is what holds the frame rate down.
import { clamp } from "./vector.js";

/** Pixels of the canvas to one of CSS. */
const DENSITIES = [0.5, 0.62, 0.78, 1, 1.25, 1.6, 2];
const MEASURE_EVERY_MS = 400;

/** Milliseconds until the GPU has done all that it has been given. */
async function timeToFinish(gl: WebGL2RenderingContext, since: number): Promise<number> {
  const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
  gl.flush();
  while (fence && gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.UNSIGNALED) {
    await new Promise((resolve) => setTimeout(resolve, 1));
  }
  gl.deleteSync(fence);
  return performance.now() - since;
}

export class Resolution {
  #level: number;
  #measured = 0;
  /** How many measurements running have asked for more pixels, or if negative for fewer. */
  #trend = 0;

  constructor(
    private readonly gl: WebGL2RenderingContext,
    software: boolean,
  ) {
    this.#level = software ? DENSITIES.indexOf(1) : this.#top;
  }

  get #top(): number {
    const enough = DENSITIES.findIndex((density) => density >= devicePixelRatio);
    return enough < 0 ? DENSITIES.length - 1 : enough;
  }

  /** A still picture has all the time that it needs. */
  density(moving: boolean): number {
    return Math.min(DENSITIES[moving ? this.#level : this.#top] ?? 1, devicePixelRatio);
  }

  /**
   * Now and then waits for the draw that began at `since`, and weighs it against the time between
   * frames: the `actual` one, and the one `wanted`.
   */
  async adapt(since: number, actual: number, wanted: number): Promise<void> {
    const behind = actual > 1.25 * wanted;
    if (since - this.#measured < MEASURE_EVERY_MS || (!behind && this.#level >= this.#top)) return;
    this.#measured = since;
    const share = (await timeToFinish(this.gl, since)) / Math.max(actual, wanted);
    // A level has 1.6 times the pixels of the last, so these are far enough apart not to hunt.
    const wish = behind && share > 0.45 ? -1 : share < (behind ? 0.2 : 0.4) ? 1 : 0;
    this.#trend = Math.sign(this.#trend) === wish ? this.#trend + wish : wish;
    if (this.#trend > -2 && this.#trend < 4) return;
    this.#level = clamp(Math.min(this.#level, this.#top) + wish, 0, this.#top);
    this.#trend = 0;
  }
}
