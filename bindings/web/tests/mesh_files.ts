// Writes a mesh in each format that is read.
import { deflateSync } from "node:zlib";

export interface Shape {
  points: number[][];
  faces: number[][];
}

type Size = "UInt8" | "Int32" | "Float" | "Double";
function pack(type: Size, values: number[], order: "LE" | "BE" = "LE") {
  if (type === "UInt8") return Buffer.from(values);
  const size = type === "Double" ? 8 : 4;
  const bytes = Buffer.alloc(size * values.length);
  values.forEach((value, i) => bytes[`write${type}${order}`](value, size * i));
  return bytes;
}
const join = (...parts: (string | Buffer)[]) => Buffer.concat(parts.map((p) => Buffer.from(p)));
const rows = (lists: number[][], start = "") =>
  lists.map((list) => `${start}${list.join(" ")}\n`).join("");

export const cornersOf = ({ points, faces }: Shape) => faces.map((f) => f.map((i) => points[i]));

export function obj({ points, faces }: Shape, first = 1) {
  const numbered = faces.map((face) => face.map((i) => i + first));
  return rows(points, "v ") + rows(numbered, "f ");
}

export function textStl(shape: Shape) {
  const facet = (corners: number[][]) =>
    `facet normal 0 0 0\nouter loop\n${rows(corners, "vertex ")}endloop\nendfacet\n`;
  return `solid a vertex\n${cornersOf(shape).map(facet).join("")}endsolid a vertex\n`;
}

export function binaryStl(shape: Shape) {
  const facets = cornersOf(shape).map((c) => join(pack("Float", [0, 0, 0, ...c.flat()]), "\0\0"));
  return join("solid, but binary".padEnd(80), pack("Int32", [facets.length]), ...facets);
}

const plyHeader = ({ points, faces }: Shape, format: string) =>
  `ply\nformat ${format} 1.0\ncomment é\nelement vertex ${points.length}\nproperty float x\n` +
  `property float y\nproperty float32 z\nelement face ${faces.length}\n` +
  `property list uchar int vertex_indices\nend_header\n`;

export const textPly = (shape: Shape) =>
  plyHeader(shape, "ascii") + rows([...shape.points, ...shape.faces.map((f) => [f.length, ...f])]);

export const binaryPly = (shape: Shape, order: "LE" | "BE") =>
  join(
    plyHeader(shape, order === "LE" ? "binary_little_endian" : "binary_big_endian"),
    pack("Float", shape.points.flat(), order),
    ...shape.faces.flatMap((face) => [pack("UInt8", [face.length]), pack("Int32", face, order)]),
  );

export const gltfBuffer = ({ points, faces }: Shape) =>
  join(pack("Float", points.flat()), pack("Int32", faces.flat()));

/** `changes` replace keys at the top level. With no `uri`, the buffer is embedded. */
export function gltf(shape: Shape, changes: object = {}, uri?: string) {
  const buffer = gltfBuffer(shape);
  const [count, corners] = [shape.points.length, shape.faces.flat().length];
  uri ??= `data:application/octet-stream;base64,${buffer.toString("base64")}`;
  return JSON.stringify({
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 1 }] }],
    accessors: [
      { bufferView: 0, componentType: 5126, count, type: "VEC3" },
      {
        bufferView: 0,
        byteOffset: 12 * count,
        componentType: 5125,
        count: corners,
        type: "SCALAR",
      },
    ],
    bufferViews: [{ buffer: 0, byteLength: buffer.length }],
    buffers: [{ uri, byteLength: buffer.length }],
    ...changes,
  });
}

export function glb(shape: Shape) {
  const buffer = gltfBuffer(shape);
  const text = gltf(shape, { buffers: [{ byteLength: buffer.length }] });
  const json = text.padEnd(4 * Math.ceil(text.length / 4));
  const head = pack("Int32", [2, 28 + json.length + buffer.length, json.length]);
  return join("glTF", head, "JSON", json, pack("Int32", [buffer.length]), "BIN\0", buffer);
}

type Value = string | number | bigint | number[];
type FbxRecord = [name: string, values: Value[], ...children: FbxRecord[]];

/** A model that shows the mesh. Its parent is an index into the list of models. */
export interface FbxModel {
  parent?: number;
  properties?: Record<string, number[]>;
}

function fbxRecords({ points, faces }: Shape, version: number, models: FbxModel[]): FbxRecord[] {
  const idOf = (model?: number) => (model === undefined ? 0n : 2n ** 60n + BigInt(model));
  const corners = faces.flatMap((face) => face.map((i, k) => (k + 1 < face.length ? i : -1 - i)));
  const table = (properties: Record<string, number[]> = {}): FbxRecord => [
    "Properties70",
    [],
    ...Object.entries(properties).map(([name, values]): FbxRecord => {
      const type = values.length === 3 ? "Vector3D" : "enum";
      return ["P", [name, type, "", "A", ...values]];
    }),
  ];
  // prettier-ignore
  return [
    ["FBXHeaderExtension", [], ["FBXVersion", [version]]],
    ["GlobalSettings", [], table({ UpAxis: [2], UnitScaleFactor: [100] })],
    ["Objects", [],
      ["Geometry", [1n, "Geometry::{, ;", "Mesh"],
        ["Vertices", [points.flat()]], ["PolygonVertexIndex", [corners]]],
      ...models.map(({ properties }, i): FbxRecord =>
        ["Model", [idOf(i), `Model::${i}`, "Mesh"], ["Version", [232]], table(properties)])],
    ["Connections", [], ...models.flatMap(({ parent }, i): FbxRecord[] =>
      [["C", ["OO", idOf(i), idOf(parent)]], ["C", ["OO", 1n, idOf(i)]]])],
  ];
}

export function textFbx(shape: Shape, models: FbxModel[] = [{}], version = 7400) {
  const show = (value: Value) => {
    if (Array.isArray(value)) return `*${value.length} {\na: ${value.join(",\n")}\n}`;
    return typeof value === "string" ? `"${value}"` : value;
  };
  const write = ([name, values, ...children]: FbxRecord): string =>
    `${name}: ${values.map(show).join(", ")}` +
    (children.length > 0 ? ` {\n${children.map(write).join("")}}\n` : "\n");
  return `; FBX project file {\n${fbxRecords(shape, version, models).map(write).join("")}`;
}

/** From version 7500, sizes have 64 bits; and here, arrays are then deflated. */
export function binaryFbx(shape: Shape, version: number, models: FbxModel[] = [{}]) {
  const wide = version >= 7500;
  const sizes = (...list: number[]) => pack("Int32", wide ? list.flatMap((n) => [n, 0]) : list);
  const endOfList = join(sizes(0, 0, 0), "\0");
  const encode = (value: Value, name: string) => {
    if (typeof value === "string") return join("S", pack("Int32", [value.length]), value);
    if (typeof value === "number") return join("D", pack("Double", [value]));
    if (typeof value === "bigint") return join("L", Buffer.from(BigInt64Array.of(value).buffer));
    const plain = pack(name === "Vertices" ? "Double" : "Int32", value);
    const stored = wide ? deflateSync(plain) : plain;
    const head = pack("Int32", [value.length, Number(wide), stored.length]);
    return join(name === "Vertices" ? "d" : "i", head, stored);
  };
  const writeList = (list: FbxRecord[], start: number): Buffer => {
    let written = join();
    for (const [name, values, ...children] of list) {
      const body = join(...values.map((value) => encode(value, name)));
      const after = start + written.length + endOfList.length + name.length + body.length;
      const inner = children.length > 0 ? writeList(children, after) : join();
      const head = sizes(after + inner.length, values.length, body.length);
      written = join(written, head, pack("UInt8", [name.length]), name, body, inner);
    }
    return join(written, endOfList);
  };
  const head = join("Kaydara FBX Binary  \0\x1a\0", pack("Int32", [version]));
  return join(head, writeList(fbxRecords(shape, version, models), head.length));
}
