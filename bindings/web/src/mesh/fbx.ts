// The meshes of an FBX file, in the file's own axes and unit.
import { Euler } from "three/src/math/Euler.js";
import { Matrix4 } from "three/src/math/Matrix4.js";
import { Vector3 } from "three/src/math/Vector3.js";
import { arrayOf, child, type FbxRecord, readRecords } from "./fbx_records.js";
import { type Image, type Part, refuse } from "./parts.js";
import { nameOf } from "./text.js";

// FBX names the axes in the order of turning, from XYZ on; three.js names them backwards.
const ORDERS = ["ZYX", "YZX", "XZY", "ZXY", "YXZ", "XYZ"] as const;

const product = (...factors: Matrix4[]): Matrix4 =>
  factors.reduce((left, right) => left.multiply(right), new Matrix4());

export const propertyOf = (object: FbxRecord | undefined, name: string): number[] | undefined =>
  child(object, "Properties70")
    ?.children.find(({ values }) => values[0] === name)
    ?.values.slice(4)
    .map(Number);

/** A model's transform, and the further one that its geometry has but its children do not. */
export function transformsOf(
  model: FbxRecord,
  animated?: Map<string, number[]>,
): { local: Matrix4; geometric: Matrix4 } {
  const numbers = (name: string): number[] | undefined =>
    animated?.get(name) ?? propertyOf(model, name);
  const vector = (name: string, usual = 0): Vector3 =>
    new Vector3().fromArray(numbers(name) ?? [usual, usual, usual]);
  const move = (name: string): Matrix4 => new Matrix4().makeTranslation(vector(name));
  const scale = (name: string): Matrix4 => new Matrix4().scale(vector(name, 1));
  const turn = (name: string, order = 0): Matrix4 =>
    new Matrix4().makeRotationFromEuler(
      new Euler().setFromVector3(
        vector(name).multiplyScalar(Math.PI / 180),
        ORDERS[order] ?? "ZYX",
      ),
    );
  const about = (pivot: string, ...changes: Matrix4[]): Matrix4 =>
    product(move(pivot), ...changes, move(pivot).invert());
  const order = numbers("RotationOrder")?.[0];
  const rotation = turn("Lcl Rotation", order);
  return {
    local: product(
      move("Lcl Translation"),
      move("RotationOffset"),
      about("RotationPivot", turn("PreRotation"), rotation, turn("PostRotation").invert()),
      move("ScalingOffset"),
      about("ScalingPivot", scale("Lcl Scaling")),
    ),
    geometric: product(
      move("GeometricTranslation"),
      turn("GeometricRotation", order),
      scale("GeometricScaling"),
    ),
  };
}

const wordOf = (record: FbxRecord | undefined, name: string): string =>
  child(record, name)?.values[0] ?? "";

export async function numbersOf(
  record: FbxRecord | undefined,
  name: string,
): Promise<ArrayLike<number> | undefined> {
  const list = child(record, name);
  return list && arrayOf(list);
}

/** Reads one of the `width` values that a layer has for a corner. */
async function layerOf(
  geometry: FbxRecord,
  kind: string,
  list: string,
  width: number,
): Promise<Part["uvAt"]> {
  const layer = child(geometry, `LayerElement${kind}`);
  const values = await numbersOf(layer, list);
  const direct = wordOf(layer, "ReferenceInformationType") === "Direct";
  const order = direct ? undefined : await numbersOf(layer, `${kind}Index`);
  const byCorner = wordOf(layer, "MappingInformationType") === "ByPolygonVertex";
  return (
    values &&
    ((corner, vertex, axis) => {
      const at = byCorner ? corner : vertex;
      return values[width * (order?.[at] ?? at) + axis];
    })
  );
}

/** A texture's video may hold the image's file: raw, or in a text file as base 64. */
function imageOf(texture: FbxRecord, video: FbxRecord | undefined): Image {
  const content = child(video, "Content");
  const bytes =
    content?.bytes ??
    Uint8Array.from(atob(content?.values.join("") ?? ""), (letter) => letter.charCodeAt(0));
  return bytes.length > 0
    ? bytes
    : nameOf(wordOf(texture, "RelativeFilename") || wordOf(texture, "FileName"));
}

async function partOf(geometry: FbxRecord): Promise<Part> {
  const [vertices, polygons] = [child(geometry, "Vertices"), child(geometry, "PolygonVertexIndex")];
  if (!vertices && !polygons) return { positions: [] };
  if (!vertices || !polygons) refuse("a mesh lacks its vertices or its faces");
  const faceSizes: number[] = [];
  let first = 0;
  // A face's last corner is stored as -1 - index.
  const indices = Array.from(await arrayOf(polygons), (index, corner) => {
    if (!(index < 0)) return index;
    faceSizes.push(corner + 1 - first);
    first = corner + 1;
    return -1 - index;
  });
  if (first < indices.length) refuse("a mesh's last face is unfinished");
  const levelAt = await layerOf(geometry, "Color", "Colors", 4);
  return {
    positions: await arrayOf(vertices),
    indices,
    faceSizes,
    uvAt: await layerOf(geometry, "UV", "UV", 2),
    colorAt: levelAt && ((corner, vertex) => [0, 1, 2].map((k) => levelAt(corner, vertex, k) ?? 1)),
  };
}

interface FbxFile {
  objects: Map<string | undefined, FbxRecord>;
  connections: FbxRecord[];
}

type PlacedGeometry = Part & { geometry: FbxRecord; model: FbxRecord | undefined };

export function openFbx(bytes: Uint8Array): FbxFile {
  const file = readRecords(bytes);
  const version = Number(child(child(file, "FBXHeaderExtension"), "FBXVersion")?.values[0]);
  if (!version) refuse("the file is truncated, or is not FBX: it gives no version");
  if (version < 7100) refuse(`FBX version ${version} is too old: export it as FBX 2011 or later`);
  const section = (name: string): FbxRecord[] =>
    child(file, name)?.children ?? refuse(`the file is truncated: it has no ${name}`);

  const objects = new Map(section("Objects").map((object) => [object.values[0], object]));
  return { objects, connections: section("Connections") };
}

export async function partsOf({ objects, connections }: FbxFile): Promise<PlacedGeometry[]> {
  const attached = new Map<string | undefined, FbxRecord[]>();
  for (const [kind, id, parent, property] of connections.map(({ values }) => values)) {
    const object = objects.get(id);
    if (!object || (kind !== "OO" && property !== "DiffuseColor")) continue;
    if (!attached.has(parent)) attached.set(parent, []);
    attached.get(parent)?.push(object);
  }

  const within = (id: string | undefined, name: string): FbxRecord[] =>
    (attached.get(id) ?? []).filter((object) => object.name === name);
  const images = new Map(
    [...objects.values()]
      .filter(({ name }) => name === "Texture")
      .map((texture) => [
        texture as FbxRecord | undefined,
        imageOf(texture, within(texture.values[0], "Video")[0]),
      ]),
  );

  const parts: PlacedGeometry[] = [];
  const meshes = new Map<FbxRecord, Part>();
  const seen = new Set<FbxRecord>();
  async function visit(id: string | undefined, parent: Matrix4, place: Matrix4): Promise<void> {
    for (const object of attached.get(id) ?? []) {
      if (object.name === "Geometry" && object.values[2] === "Mesh") {
        const mesh = meshes.get(object) ?? (await partOf(object));
        meshes.set(object, mesh);
        const own = within(id, "Material").map(({ values }) =>
          images.get(within(values[0], "Texture")[0]),
        );
        const tints = within(id, "Material").map((material) =>
          propertyOf(material, "DiffuseColor")?.slice(0, 3),
        );
        const slots = await numbersOf(child(object, "LayerElementMaterial"), "Materials");
        const slotOf = (face: number): number => slots?.[face] ?? slots?.[0] ?? 0;
        parts.push({
          ...mesh,
          place,
          geometry: object,
          model: objects.get(id),
          imageOf: (face) => own[slotOf(face)],
          tintOf: (face) => tints[slotOf(face)],
        });
      } else if (object.name === "Model") {
        if (seen.has(object)) refuse(`model ${object.values[0]} has two parents`);
        seen.add(object);
        const { local, geometric } = transformsOf(object);
        await visit(object.values[0], product(parent, local), product(parent, local, geometric));
      }
    }
  }
  await visit("0", new Matrix4(), new Matrix4());
  return parts;
}

export async function readFbx(bytes: Uint8Array): Promise<Part[]> {
  return partsOf(openFbx(bytes));
}
