// Between a slider's travel, from 0 to 1, and a parameter's value.
import type { Param } from "silt";
import { clamp } from "../stage/vector.js";

export interface Scale {
  toValue(travel: number): number;
  toTravel(value: number): number;
}

/** A smooth, rising map, cut to the values from `min` to `max`. */
function scaleOf(
  min: number,
  max: number,
  forth: (value: number) => number,
  back: (place: number) => number,
): Scale {
  const [from, to] = [forth(min), forth(max)];
  return {
    toValue: (travel) =>
      travel <= 0 ? min : travel >= 1 ? max : back(from + travel * (to - from)),
    toTravel: (value) => (forth(clamp(value, min, max)) - from) / (to - from || 1),
  };
}

/**
 * A range of many decades is logarithmic, and is cut to those around `usual`. Where it holds 0, it
 * is asinh: linear near 0, and logarithmic beyond.
 */
export function scaleFor(param: Param, usual: number): Scale {
  const whole = param.type === "int";
  const { min, max } = param;
  const wide = max - min > (whole ? 64 : 4) || (min > 0 && max > 100 * min);
  if (!wide) return scaleOf(min, max, Number, Number);
  const size = Math.abs(usual);
  if (min > 0) {
    const around = size || min;
    return scaleOf(Math.max(min, around / 1e3), Math.min(max, around * 1e3), Math.log, Math.exp);
  }
  const most = whole ? Math.max(256, 4 * size) : Math.max(1e4, 1e3 * size);
  const top = Math.min(Math.max(max, -min), most);
  const knee = whole ? 2 : Math.min(size / 10 || Infinity, top / 1e3, 0.1);
  return scaleOf(
    Math.max(min, -most),
    Math.min(max, most),
    (value) => Math.asinh(value / knee),
    (place) => Math.sinh(place) * knee,
  );
}
