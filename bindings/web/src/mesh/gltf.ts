// glTF 2.0 and GLB. glTF Transform unpacks the buffers and their accessors.
import { type Accessor, type GLTF, type JSONDocument, PlatformIO } from "@gltf-transform/core";
import { Matrix4 } from "three/src/math/Matrix4.js";
import { Quaternion } from "three/src/math/Quaternion.js";
import { Vector3 } from "three/src/math/Vector3.js";
import { checkLimit, colorIn, type Image, type Part, type ReadBeside, refuse } from "./parts.js";
import { textOf } from "./text.js";

const [TRIANGLES, STRIP, FAN] = [4, 5, 6];
const NO_BEARING_ON_SHAPE = /materials|technique|texture|lights|mesh_quantization/;

/** It knows one file, whose name is "". Every other is empty, so that nothing is fetched. */
class OneFileIO extends PlatformIO {
  constructor(private readonly bytes: Uint8Array<ArrayBuffer>) {
    super();
  }
  protected readURI(uri: string): Promise<never> {
    return Promise.resolve((uri ? new Uint8Array() : this.bytes) as never);
  }
  protected resolve = (_base: string, path: string): string => path;
  protected dirname = (): string => "";
}

export function item<T>(list: T[] | undefined, index: number | undefined, kind: string): T {
  return list?.[index ?? -1] ?? refuse(`it has no ${kind} ${index}`);
}

async function readBuffers({ json, resources }: JSONDocument, read: ReadBeside): Promise<void> {
  for (const { uri, byteLength } of json.buffers ?? []) {
    const key = uri ?? "@glb.bin";
    const outside = uri !== undefined && resources[uri]?.length === 0;
    if (outside) {
      if (/^([a-z][\w+.-]*:|[/\\])/i.test(uri)) refuse(`its buffer '${uri}' is not beside it`);
      const bytes = await read(decodeURIComponent(uri)).catch((error: Error) =>
        refuse(`cannot read its buffer '${uri}': ${error.message}`),
      );
      resources[uri] = new Uint8Array(bytes);
    }
    if (!((resources[key]?.length ?? 0) >= byteLength)) {
      refuse(outside ? `its buffer '${uri}' is truncated` : "the file is truncated");
    }
  }
}

/** The library would give a short array, or the bytes that come next. */
function checkRanges({ buffers, bufferViews = [], accessors = [] }: GLTF.IGLTF): void {
  for (const [index, { buffer, byteOffset = 0, byteLength }] of bufferViews.entries()) {
    if (!(byteOffset + byteLength <= item(buffers, buffer, "buffer").byteLength)) {
      refuse(`buffer view ${index} runs past its buffer`);
    }
  }
  for (const { count, sparse } of accessors) checkLimit(0, Math.max(count, sparse?.count ?? 0));
}

export function placeOf(node: GLTF.INode): Matrix4 {
  if (node.matrix) return new Matrix4().fromArray(node.matrix);
  return new Matrix4().compose(
    new Vector3().fromArray(node.translation ?? [0, 0, 0]),
    new Quaternion().fromArray(node.rotation ?? [0, 0, 0, 1]),
    new Vector3().fromArray(node.scale ?? [1, 1, 1]),
  );
}

function trianglesOf(corners: ArrayLike<number>, mode: number): ArrayLike<number> {
  if (mode === TRIANGLES) return corners;
  return Float64Array.from({ length: 3 * (corners.length - 2) }, (_, i) => {
    const [face, k] = [Math.floor(i / 3), i % 3];
    const inStrip = face + (face % 2 && k < 2 ? 1 - k : k);
    return corners[mode === STRIP ? inStrip : k && face + k] ?? NaN;
  });
}

/** The bytes of each image that is inside the file, and the name of each other. */
function imagesOf({ json, resources }: JSONDocument): Image[] {
  return (json.images ?? []).map(({ uri, bufferView }) => {
    if (uri !== undefined) {
      return resources[uri]?.length
        ? resources[uri]
        : uri.replace(/(%[\da-f]{2})+/gi, decodeURIComponent);
    }
    const {
      buffer = -1,
      byteOffset = 0,
      byteLength = 0,
    } = json.bufferViews?.[bufferView ?? -1] ?? {};
    return resources[json.buffers?.[buffer]?.uri ?? "@glb.bin"]?.subarray(
      byteOffset,
      byteOffset + byteLength,
    );
  });
}

export interface GltfFile {
  json: GLTF.IGLTF;
  values: (accessor: number | undefined, type: GLTF.AccessorType) => ArrayLike<number>;
  images: Image[];
}

type Primitive = Part & { primitive: GLTF.IMeshPrimitive };
type PlacedPrimitive = Primitive & { node: number };

function valuesOf(json: GLTF.IGLTF, accessors: Accessor[]): GltfFile["values"] {
  return (index, type) => {
    const accessor = item(accessors, index, "accessor");
    const { count, bufferView, byteOffset = 0, sparse } = item(json.accessors, index, "accessor");
    const view =
      sparse && bufferView === undefined ? null : item(json.bufferViews, bufferView, "buffer view");
    const whole = !view || byteOffset + accessor.getByteLength() <= view.byteLength;
    if (!whole || accessor.getType() !== type || accessor.getCount() !== count) {
      refuse(`accessor ${index} is damaged`);
    }
    const array = accessor.getArray() as ArrayLike<number>;
    if (!accessor.getNormalized()) return array;
    return Array.from({ length: count }, (_, i) => accessor.getElement(i, [] as number[])).flat();
  };
}

export function partsOf({ json, values, images }: GltfFile): PlacedPrimitive[] {
  const meshes = (json.meshes ?? []).map(({ primitives }) =>
    primitives.flatMap((primitive): Primitive[] => {
      const { attributes, indices, material, mode = TRIANGLES } = primitive;
      if (![TRIANGLES, STRIP, FAN].includes(mode)) return [];
      const positions = values(attributes.POSITION, "VEC3");
      const corners =
        indices === undefined
          ? new Uint32Array(positions.length / 3).map((_, i) => i)
          : values(indices, "SCALAR");
      const part: Primitive = { primitive, positions, indices: trianglesOf(corners, mode) };
      const surface = json.materials?.[material ?? -1]?.pbrMetallicRoughness;
      const tint = colorIn(surface?.baseColorFactor ?? [], 0);
      part.linear = true;
      if (tint.some((level) => level !== 1)) part.tintOf = () => tint;
      if (attributes.COLOR_0 !== undefined) {
        const hasAlpha = json.accessors?.[attributes.COLOR_0]?.type === "VEC4";
        const levels = values(attributes.COLOR_0, hasAlpha ? "VEC4" : "VEC3");
        part.colorAt = (_, vertex) => colorIn(levels, (hasAlpha ? 4 : 3) * vertex);
      }
      if (attributes.TEXCOORD_0 === undefined) return [part];
      const uvs = values(attributes.TEXCOORD_0, "VEC2");
      const texture = surface?.baseColorTexture;
      const image = images[json.textures?.[texture?.index ?? -1]?.source ?? -1];
      part.uvAt = (_, vertex, axis) => (axis ? 1 - (uvs[2 * vertex + 1] ?? 1) : uvs[2 * vertex]); // v is downwards
      part.imageOf = () => image;
      return [part];
    }),
  );
  const seen = new Set<number>();
  const visit = (index: number, parent: Matrix4): PlacedPrimitive[] => {
    if (seen.has(index)) refuse(`node ${index} has two parents`);
    seen.add(index);
    const node = item(json.nodes, index, "node");
    const place = placeOf(node).premultiply(parent);
    const own = node.mesh === undefined ? [] : item(meshes, node.mesh, "mesh");
    const children = (node.children ?? []).flatMap((child) => visit(child, place));
    return [...own.map((part) => ({ ...part, place, node: index })), ...children];
  };
  const roots = item(json.scenes, json.scene ?? 0, "scene").nodes as number[] | undefined;
  return (roots ?? []).flatMap((root) => visit(root, new Matrix4()));
}

export async function openGltf(bytes: Uint8Array, readBeside: ReadBeside): Promise<GltfFile> {
  const binary = textOf(bytes.subarray(0, 4)) === "glTF";
  const io = new OneFileIO(
    binary ? new Uint8Array(bytes) : new TextEncoder().encode(textOf(bytes)),
  );
  const { json, resources } = await io.readAsJSON("");
  if (!json.asset.version.startsWith("2.")) refuse("only version 2 of glTF is read");
  for (const name of json.extensionsRequired ?? []) {
    if (/draco|meshopt/.test(name)) refuse(`it is compressed by ${name}: export it uncompressed`);
    if (!NO_BEARING_ON_SHAPE.test(name)) refuse(`it needs ${name}, which silt does not read`);
  }
  await readBuffers({ json, resources }, readBeside);
  checkRanges(json);
  const { buffers, bufferViews, accessors } = json;
  const arrays = { asset: { version: "2.0" }, buffers, bufferViews, accessors };
  const images = imagesOf({ json, resources });
  const root = (await io.readJSON({ json: arrays, resources })).getRoot();
  return { json, values: valuesOf(json, root.listAccessors()), images };
}

export async function readGltf(bytes: Uint8Array, readBeside: ReadBeside): Promise<Part[]> {
  return partsOf(await openGltf(bytes, readBeside));
}
