// What every format is read into, and how the parts become one mesh.
import { Matrix4 } from "three/src/math/Matrix4.js";
import { Vector3 } from "three/src/math/Vector3.js";
import type { MeshArrays } from "../api.js";
import { SiltError } from "../error.js";

/** SILT_MAX_TRIANGLES. */
const MAX_TRIANGLES = 2 ** 25;

export type ReadBeside = (relativePath: string) => Promise<Uint8Array>;
export type Image = MeshArrays["image"];

export interface Part extends Pick<MeshArrays, "positions" | "indices" | "faceSizes"> {
  place?: Matrix4;
  /** u (axis 0) or v at a corner, which is at this vertex. */
  uvAt?: (corner: number, vertex: number, axis: number) => number | undefined;
  imageOf?: (face: number) => Image;
  /** A vertex's own colour at a corner, and that of a face's material. */
  colorAt?: (corner: number, vertex: number) => Color;
  tintOf?: (face: number) => Color;
  /** As in glTF, they are linear, and multiply each other and the image. */
  linear?: boolean;
}

export type Color = number[] | undefined;

export const colorIn = (values: ArrayLike<number>, at: number): number[] =>
  [0, 1, 2].map((channel) => values[at + channel] ?? 1);

/** Some files count to 255. */
export function vertexColors(values: number[]): Part["colorAt"] {
  const white = values.some((level) => level >= 2) ? 255 : 1;
  if (values.length === 0) return undefined;
  return (_, vertex) => colorIn(values, 3 * vertex).map((level) => level / white);
}

/** As materials_color_part in mesh_materials.c. */
function shade(part: Part, own: Color, tint: Color, textured: boolean): Color {
  if (!part.linear) return own ?? (textured ? undefined : tint);
  return (own ?? tint)?.map((level, channel) => {
    const linear = level * ((own && tint?.[channel]) ?? 1);
    return linear < 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055;
  });
}

export function refuse(message: string): never {
  throw new SiltError("input", message);
}

export function checkLimit(triangles: number, vertices = 0): void {
  if (triangles > MAX_TRIANGLES || vertices > 4 * MAX_TRIANGLES) {
    throw new SiltError("limit", `the mesh is past the limit of ${MAX_TRIANGLES} triangles`);
  }
}

const cornersOf = (part: Part): number => part.indices?.length ?? part.positions.length / 3;
const facesOf = (part: Part): number => part.faceSizes?.length ?? Math.ceil(cornersOf(part) / 3);

/** A mesh has one image: that of the most faces. */
function chooseImage(parts: Part[]): Pick<MeshArrays, "image" | "hasOtherImages"> {
  const uses = new Map<Image, number>();
  for (const part of parts) {
    for (let face = 0; part.uvAt && face < facesOf(part); face++) {
      const image = part.imageOf?.(face);
      if (image) uses.set(image, (uses.get(image) ?? 0) + 1);
    }
  }
  const [most] = [...uses].sort(([, a], [, b]) => b - a);
  return most ? { image: most[0], hasOtherImages: uses.size > 1 } : {};
}

/** Gives each corner a vertex of its own, since those at one place may differ in the image. */
function unweld(positions: Float32Array, indices: Uint32Array): MeshArrays {
  return {
    positions: new Float32Array(3 * indices.length).map(
      (_, i) => positions[3 * (indices[Math.floor(i / 3)] ?? 0) + (i % 3)] ?? 0,
    ),
    indices: indices.map((_, corner) => corner),
  };
}

/** Gives each vertex the values of the last corner that is at it. */
function toVertices(
  values: Float32Array,
  width: number,
  indices: Uint32Array,
  count: number,
): Float32Array {
  const kept = new Float32Array(width * count);
  for (const [corner, vertex] of indices.entries()) {
    kept.set(values.subarray(width * corner, width * (corner + 1)), width * vertex);
  }
  return kept;
}

/** Points and lines, which are faces of under three corners, are left out. If `welded`, no vertex is repeated. */
export function merge(parts: Part[], welded = false): MeshArrays {
  const total = (count: (part: Part) => number): number =>
    parts.reduce((sum, part) => sum + count(part), 0);
  const vertexCount = total((part) => part.positions.length / 3);
  checkLimit(total(cornersOf) - 2 * total(facesOf), vertexCount);
  const positions = new Float32Array(3 * vertexCount);
  const indices = new Uint32Array(total(cornersOf));
  const faceSizes = new Uint32Array(total(facesOf));
  const uvs = parts.some((part) => part.uvAt) ? new Float32Array(2 * indices.length) : undefined;
  const chosen = chooseImage(parts);
  let colors: Float32Array | undefined;
  const point = new Vector3();
  let [vertices, corners, faces] = [0, 0, 0];

  for (const part of parts) {
    const count = part.positions.length / 3;
    const place = part.place ?? new Matrix4();
    const mirrored = place.determinant() < 0; // which would turn it inside out
    if (!Number.isInteger(count)) refuse("its last vertex is unfinished");
    for (let face = 0, first = 0; face < facesOf(part); face++) {
      const size = part.faceSizes?.[face] ?? Math.min(3, cornersOf(part) - first);
      const mapped = !chosen.image || part.imageOf?.(face) === chosen.image;
      for (let k = 0; size >= 3 && k < size; k++) {
        const corner = first + (mirrored ? size - 1 - k : k);
        const index = part.indices?.[corner] ?? corner;
        if (!(Number.isInteger(index) && index >= 0 && index < count)) {
          refuse(`face ${face} uses vertex ${index}, but there are only ${count}`);
        }
        for (let axis = 0; uvs && mapped && axis < 2; axis++) {
          uvs[2 * corners + axis] = part.uvAt?.(corner, index, axis) ?? 0;
        }
        const textured = Boolean(chosen.image && part.uvAt) && mapped;
        const color = shade(part, part.colorAt?.(corner, index), part.tintOf?.(face), textured);
        if (color)
          (colors ??= new Float32Array(3 * indices.length).fill(1)).set(color, 3 * corners);
        indices[corners++] = vertices + index;
      }
      if (size >= 3) faceSizes[faces++] = size;
      first += size;
    }
    for (let vertex = 0; vertex < count; vertex++) {
      point.fromArray(part.positions, 3 * vertex).applyMatrix4(place);
      point.toArray(positions, 3 * vertices++);
    }
  }
  if (faces === 0) refuse("the mesh has no faces");
  if (!positions.every(Number.isFinite)) refuse("a vertex is not finite");
  const mesh = {
    positions,
    indices: indices.subarray(0, corners),
    faceSizes: faceSizes.subarray(0, faces),
  };
  if (!uvs && !colors) return mesh;
  const finish = (values: Float32Array | undefined, width: number): Float32Array | undefined =>
    values && welded
      ? toVertices(values, width, mesh.indices, vertexCount)
      : values?.subarray(0, width * corners);
  return {
    ...mesh,
    ...(welded ? {} : unweld(positions, mesh.indices)),
    uvs: finish(uvs, 2),
    colors: finish(colors, 3),
    ...chosen,
  };
}
