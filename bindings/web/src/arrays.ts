// Callers' numbers as the typed arrays and meshes that C takes.
import type { Field, FieldArray, MeshArrays } from "./api.js";
import type { Engine } from "./engine.js";
import { SiltError } from "./error.js";
import { isList } from "./structs.js";

export const ARRAY_TYPES = {
  float: Float32Array,
  vector: Float32Array,
  int: Int32Array,
  uint: Uint32Array,
};

export function widthOf(field: Field): number {
  return field.type === "vector" ? 3 : 1;
}

/** A typed array would silently round, wrap or zero what does not fit it. */
export function toArray(name: string, values: unknown, type: Field["type"]): FieldArray {
  const Type = ARRAY_TYPES[type];
  if (values instanceof Type) return values;
  if (!isList(values)) throw new SiltError("input", `'${name}' must be an array of numbers`);
  const array = new Type(values.length);
  for (let i = 0; i < array.length; i++) {
    const value = values[i];
    if (typeof value === "number") array[i] = value;
    if (typeof value !== "number" || (Type !== Float32Array && array[i] !== value)) {
      const wanted = Type === Float32Array ? "a number" : `a whole number that fits ${type}32`;
      throw new SiltError(
        "input",
        `item ${i} of '${name}' must be ${wanted}, not ${JSON.stringify(value)}`,
      );
    }
  }
  return array;
}

/** A silt_mesh, for the caller to destroy. In 2D, `positions` are the corners of a polygon. */
/** Copies x, y and z of each vertex for C, which in 2D takes no z. Gives their place and count. */
export function copyVertices(engine: Engine, given: unknown, dimensions: number): [number, number] {
  const positions = toArray("positions", given, "float");
  if (positions.length % 3) {
    throw new SiltError("input", `vertices need three numbers each, and have ${positions.length}`);
  }
  const kept = dimensions === 2 ? positions.filter((_, i) => i % 3 < 2) : positions;
  return [engine.heap.copy(kept), positions.length / 3];
}

export function createMesh(engine: Engine, mesh: MeshArrays, dimensions = 3): number {
  const shape = createShape(engine, mesh, dimensions);
  if (!mesh.animation) return shape;
  try {
    const { poses, fps, loop } = mesh.animation;
    const [positions, count] = copyVertices(engine, poses, dimensions);
    const each = mesh.positions.length / 3;
    if (count % each) {
      throw new SiltError(
        "input",
        `each pose needs ${each} vertices, and they have ${count} in all`,
      );
    }
    const desc = engine.defaults("poses_desc", "silt_web_poses_defaults");
    desc.write({ positions, poseCount: count / each, fps, loop });
    return engine.ask("silt_mesh_create_animated", shape, desc);
  } finally {
    engine.get("silt_mesh_destroy", shape);
  }
}

function createShape(engine: Engine, mesh: MeshArrays, dimensions: number): number {
  const { heap } = engine;
  const positions = toArray("positions", (mesh as MeshArrays | null)?.positions, "float");
  const vertexCount = positions.length / 3;
  if (!Number.isInteger(vertexCount)) {
    throw new SiltError(
      "input",
      `a mesh needs three numbers for each vertex, and has ${positions.length}`,
    );
  }
  if (dimensions === 2) {
    return engine.ask("silt_mesh_create_polygon", ...copyVertices(engine, positions, 2));
  }
  const indices = mesh.indices
    ? toArray("indices", mesh.indices, "uint")
    : Uint32Array.from({ length: vertexCount }, (_, i) => i);
  const sizes = mesh.faceSizes && (toArray("faceSizes", mesh.faceSizes, "uint") as Uint32Array);
  const corners = sizes
    ? sizes.reduce((sum, size) => sum + size, 0)
    : 3 * Math.ceil(indices.length / 3);
  if (corners !== indices.length) {
    throw new SiltError(
      "input",
      `the mesh's faces need ${corners} corners, and it has ${indices.length}`,
    );
  }
  const ofVertices = (name: "uvs" | "colors", width: number): FieldArray | undefined => {
    const values = mesh[name] && toArray(name, mesh[name], "float");
    if (values && values.length !== width * vertexCount) {
      throw new SiltError(
        "input",
        `the mesh's ${vertexCount} vertices need ${width * vertexCount} ${name}, and it has ${values.length}`,
      );
    }
    return values;
  };
  const [uvs, colors] = [ofVertices("uvs", 2), ofVertices("colors", 3)];
  const { image } = mesh;
  const inside = ArrayBuffer.isView(image);
  const desc = engine.defaults("mesh_desc", "silt_web_mesh_defaults").write({
    vertexCount,
    positions: heap.copy(positions),
    faceCount: sizes ? sizes.length : corners / 3,
    faceSizes: sizes ? heap.copy(sizes) : 0,
    indices: heap.copy(indices),
    uvs: uvs && heap.copy(uvs),
    "image.file": inside ? undefined : image,
    "image.bytes": inside ? heap.copy(image) : 0,
    colors: colors && heap.copy(colors),
    "image.size": inside ? image.byteLength : 0,
    "image.hasOthers": mesh.hasOtherImages,
  });
  return engine.ask("silt_mesh_create", desc);
}
