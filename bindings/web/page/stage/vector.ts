import type { Vec3 } from "silt";

/** a + b × factor */
export function add(a: Vec3, b: Vec3, factor = 1): Vec3 {
  return [a[0] + b[0] * factor, a[1] + b[1] * factor, a[2] + b[2] * factor];
}

export const subtract = (a: Vec3, b: Vec3): Vec3 => add(a, b, -1);
export const scaled = (a: Vec3, factor: number): Vec3 => add([0, 0, 0], a, factor);
export const length = (a: Vec3): number => Math.hypot(...a);
export const unit = (a: Vec3): Vec3 => scaled(a, 1 / length(a));

export function cross(a: Vec3, b: Vec3): Vec3 {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

export function clamp(value: number, min: number, max: number): number {
  return Math.min(Math.max(value, min), max);
}

export const DEGREE = Math.PI / 180;
