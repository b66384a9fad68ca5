// Animations, as native silt takes them: morph targets, then linear blend skinning.
import type { Matrix4 } from "three/src/math/Matrix4.js";
import { Vector3 } from "three/src/math/Vector3.js";
import { SiltError } from "../error.js";
import { type Part, refuse } from "./parts.js";

/** SILT_MAX_POSED_VERTICES. */
const MAX_POSED_VERTICES = 2 ** 27;

/** Something for each of some vertices. */
export interface Spread {
  vertices: ArrayLike<number>;
  values: ArrayLike<number>;
}

export interface Pose {
  place: Matrix4;
  /** Each has a shift of three values a vertex. */
  morphs: (Spread & { weight: number })[];
  /** Each has a weight a vertex. Its matrix takes the part into the scene. */
  bones: (Spread & { matrix: Matrix4 })[];
}

/** `unbind` takes a part's vertices to the joint's own space. */
export type Bone<Joint> = Spread & { joint: Joint; unbind: Matrix4 };

export interface Rig {
  parts: Part[];
  duration: number;
  /** One for each part. */
  posesAt: (seconds: number) => Pose[];
}

/** By its name, or else by its number from 0. */
export function findAnimation(names: string[], name: string): number {
  if (names.includes(name)) return names.indexOf(name);
  if (/^\d+$/.test(name) && Number(name) < names.length) return Number(name);
  const known = names.map((each) => `'${each}'`).join(", ") || "none";
  refuse(`it has no animation '${name}'; it has ${known}`);
}

/** The keys on either side of a time, and the share of the way between them. */
export function spanAt(times: ArrayLike<number>, time: number): [number, number, number] {
  let [before, after] = [0, times.length - 1];
  while (after - before > 1) {
    const middle = (before + after) >> 1;
    if ((times[middle] ?? 0) <= time) before = middle;
    else after = middle;
  }
  const [from = 0, to = 0] = [times[before], times[after]];
  return [before, after, to > from ? Math.min(Math.max((time - from) / (to - from), 0), 1) : 0];
}

function placeVertices(part: Part, { place, morphs, bones }: Pose, result: Float32Array): void {
  const points = Float64Array.from(part.positions);
  for (const { vertices, values, weight } of morphs) {
    for (let i = 0; weight !== 0 && i < 3 * vertices.length; i++) {
      const at = 3 * (vertices[Math.floor(i / 3)] ?? 0) + (i % 3);
      points[at] = (points[at] ?? 0) + weight * (values[i] ?? 0);
    }
  }
  const [point, sum] = [new Vector3(), new Vector3()];
  const sums = new Float64Array(points.length);
  const weights = new Float64Array(points.length / 3);
  for (const { vertices, values, matrix } of bones) {
    for (let i = 0; i < vertices.length; i++) {
      const [vertex = -1, weight = 0] = [vertices[i], values[i]];
      if (weights[vertex] === undefined) continue;
      point.fromArray(points, 3 * vertex).applyMatrix4(matrix);
      sum.fromArray(sums, 3 * vertex).addScaledVector(point, weight);
      sum.toArray(sums, 3 * vertex);
      weights[vertex] += weight;
    }
  }
  weights.forEach((weight, vertex) => {
    if (weight > 0) point.fromArray(sums, 3 * vertex).divideScalar(weight);
    else point.fromArray(points, 3 * vertex).applyMatrix4(place);
    point.toArray(result, 3 * vertex);
  });
}

/** Evenly spaced poses, from its start to its end. In a loop, its start stands for its end. */
export function bake(rig: Rig, fps: number, loop: boolean): { poses: Float32Array; fps: number } {
  const spans = rig.duration > 0 ? Math.max(Math.ceil(rig.duration * fps - 1e-3), 1) : 0;
  const count = Math.max(spans + Number(!loop), 1);
  const size = rig.parts.reduce((sum, part) => sum + part.positions.length, 0);
  if (!((count * size) / 3 <= MAX_POSED_VERTICES)) {
    throw new SiltError(
      "limit",
      `${count} poses are past the limit of ${MAX_POSED_VERTICES} vertices in all; give a lower \`fps\``,
    );
  }
  const poses = new Float32Array(count * size);
  for (let k = 0, at = 0; k < count; k++) {
    const now = rig.posesAt(k && (rig.duration * k) / spans);
    for (const [index, part] of rig.parts.entries()) {
      placeVertices(part, now[index] as Pose, poses.subarray(at));
      at += part.positions.length;
    }
  }
  return { poses, fps: spans ? spans / rig.duration : fps };
}
