// Keyframes in place of a value.
import type * as api from "./api.js";
import type { CFunction, Engine } from "./engine.js";
import { SiltError } from "./error.js";
import { choose, isList, toNumbers } from "./structs.js";

const EASES = ["linear", "smooth", "step"];
const TRIPLES = /^(gravity|position|rotation|velocity|axis|direction|scale)$|color$/;
const PAIRS = /^(speed|lifetime|style\.range)$/;

/** Calls one of the silt_..._animate functions. A size or a parameter may be a number or a vector. */
export function animate(
  { engine, dimensions }: { engine: Engine; dimensions: number },
  to: CFunction,
  thing: number,
  key: string,
  animation: api.Animation | null,
): void {
  engine.scope(() => {
    if (animation === null) return engine.call(to, thing, key, 0);
    if (!isList(animation.keyframes))
      throw new SiltError("input", "'keyframes' must be an array of { time, value }");
    const rows = new Float64Array(4 * animation.keyframes.length);
    animation.keyframes.forEach(({ time, value }, k) => {
      const vector = TRIPLES.test(key) || (/^(size$|params\.)/.test(key) && isList(value));
      rows.set(toNumbers("time", time, 1), 4 * k);
      rows.set(toNumbers(key, value, vector ? 3 : PAIRS.test(key) ? 2 : 1, dimensions), 4 * k + 1);
    });
    const desc = engine.defaults("animation", "silt_web_animation_defaults").write({
      ease: choose("ease", animation.ease, EASES),
      keyframes: engine.heap.copy(rows),
      keyframeCount: animation.keyframes.length,
      loop: animation.loop ? 1 : 0,
    });
    return engine.call(to, thing, key, desc);
  });
}
