// A glTF file's animation. As in Assimp, values change linearly between keys of every kind.
import type { GLTF } from "@gltf-transform/core";
import { Matrix4 } from "three/src/math/Matrix4.js";
import { Quaternion } from "three/src/math/Quaternion.js";
import { type GltfFile, item, openGltf, partsOf, placeOf } from "./gltf.js";
import type { ReadBeside } from "./parts.js";
import { type Bone, findAnimation, type Rig, spanAt, type Spread } from "./rig.js";

const TYPES = { translation: "VEC3", rotation: "VEC4", scale: "VEC3", weights: "SCALAR" } as const;

interface Track {
  node: number;
  path: keyof typeof TYPES;
  end: number;
  at: (seconds: number) => number[];
}

function tracksOf({ values }: GltfFile, { channels, samplers }: GLTF.IAnimation): Track[] {
  return channels.flatMap(({ sampler, target: { node, path } }): Track[] => {
    if (node === undefined || !(path in TYPES)) return [];
    const { input, output, interpolation } = item(samplers, sampler, "sampler");
    const times = values(input, "SCALAR");
    const all = Array.from(values(output, TYPES[path]));
    const cubic = interpolation === "CUBICSPLINE"; // which has a tangent on each side of a value
    const width = all.length / times.length / (cubic ? 3 : 1);
    const key = (k: number): number[] => {
      const first = width * (cubic ? 3 * k + 1 : k);
      return all.slice(first, first + width);
    };
    const turn = (k: number): Quaternion => new Quaternion().fromArray(key(k)).normalize();
    const at = (seconds: number): number[] => {
      const [before, after, share] = spanAt(times, seconds);
      if (path === "rotation") return turn(before).slerp(turn(after), share).toArray();
      const to = key(after);
      return key(before).map((from, i) => from + share * ((to[i] ?? 0) - from));
    };
    return [{ node, path, end: times[times.length - 1] ?? 0, at }];
  });
}

/** The vertices that each joint of a skin holds. */
function influencesOf(
  file: GltfFile,
  { attributes }: GLTF.IMeshPrimitive,
  count: number,
): Spread[] {
  const held = Array.from({ length: count }, () => ({
    vertices: [] as number[],
    values: [] as number[],
  }));
  for (let set = 0; attributes[`JOINTS_${set}`] !== undefined; set++) {
    const joints = file.values(attributes[`JOINTS_${set}`], "VEC4");
    Array.from(file.values(attributes[`WEIGHTS_${set}`], "VEC4")).forEach((weight, i) => {
      const joint = weight > 0 ? held[joints[i] ?? -1] : undefined;
      joint?.vertices.push(i >> 2);
      joint?.values.push(weight);
    });
  }
  return held;
}

function bonesOf(
  file: GltfFile,
  { skin }: GLTF.INode,
  primitive: GLTF.IMeshPrimitive,
): Bone<number>[] {
  if (skin === undefined) return [];
  const { joints, inverseBindMatrices } = item(file.json.skins, skin, "skin");
  const unbind =
    inverseBindMatrices === undefined ? null : file.values(inverseBindMatrices, "MAT4");
  return influencesOf(file, primitive, joints.length).map((held, k) => ({
    ...held,
    joint: joints[k] ?? -1,
    unbind: unbind ? new Matrix4().fromArray(unbind, 16 * k) : new Matrix4(),
  }));
}

function targetsOf(file: GltfFile, { targets = [] }: GLTF.IMeshPrimitive): Spread[] {
  return targets.map(({ POSITION }) => {
    const values = POSITION === undefined ? [] : file.values(POSITION, "VEC3");
    return { values, vertices: new Uint32Array(values.length / 3).map((_, i) => i) };
  });
}

export async function readGltfRig(bytes: Uint8Array, name: string, read: ReadBeside): Promise<Rig> {
  const file = await openGltf(bytes, read);
  const { animations = [], nodes = [], meshes, scenes, scene = 0 } = file.json;
  const parts = partsOf(file);
  const names = animations.map((animation) => animation.name ?? "");
  const tracks = tracksOf(file, item(animations, findAnimation(names, name), "animation"));
  const rigged = parts.map(({ node, primitive }) => ({
    node,
    bones: bonesOf(file, item(nodes, node, "node"), primitive),
    targets: targetsOf(file, primitive),
  }));

  const posesAt: Rig["posesAt"] = (seconds) => {
    const now = nodes.map((node) => ({ ...node }));
    for (const { node, path, at } of tracks) item(now, node, "node")[path] = at(seconds);
    const places = new Map<number, Matrix4>();
    const visit = (index: number, parent: Matrix4): void => {
      const place = placeOf(item(now, index, "node")).premultiply(parent);
      places.set(index, place);
      now[index]?.children?.forEach((child) => visit(child, place));
    };
    item(scenes, scene, "scene").nodes.forEach((root) => visit(root, new Matrix4()));
    const placed = (index: number): Matrix4 => places.get(index)?.clone() ?? new Matrix4();
    return rigged.map(({ node, bones, targets }) => {
      const weights = now[node]?.weights ?? meshes?.[now[node]?.mesh ?? -1]?.weights;
      return {
        place: placed(node),
        morphs: targets.map((target, k) => ({ ...target, weight: weights?.[k] ?? 0 })),
        bones: bones.map((bone) => ({ ...bone, matrix: placed(bone.joint).multiply(bone.unbind) })),
      };
    });
  };
  return { parts, duration: tracks.reduce((most, { end }) => Math.max(most, end), 0), posesAt };
}
