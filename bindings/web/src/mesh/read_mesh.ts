// Mesh files, read as native silt reads them through Assimp. Faces keep all their corners, so that
// the engine, which minds notches, is what triangulates them.
import type { MeshArrays } from "../api.js";
import { SiltError } from "../error.js";
import { readFbx } from "./fbx.js";
import { readFbxRig } from "./fbx_rig.js";
import { readGltfRig } from "./gltf_rig.js";
import { bake, findAnimation, type Rig } from "./rig.js";
import { readGltf } from "./gltf.js";
import { readObj } from "./obj.js";
import { merge, type Part, type ReadBeside, refuse } from "./parts.js";
import { readPly } from "./ply.js";
import { readStl } from "./stl.js";

type Reader = (bytes: Uint8Array, readBeside: ReadBeside) => Part[] | Promise<Part[]>;

const READERS: Record<string, Reader> = {
  ".obj": readObj,
  ".stl": readStl,
  ".ply": readPly,
  ".gltf": readGltf,
  ".glb": readGltf,
  ".fbx": readFbx,
};

type RigReader = (bytes: Uint8Array, name: string, readBeside: ReadBeside) => Promise<Rig>;

const RIG_READERS: Record<string, RigReader> = {
  ".gltf": readGltfRig,
  ".glb": readGltfRig,
  ".fbx": readFbxRig,
};

/** As silt_mesh_load_animation takes it. */
export interface WantedAnimation {
  name: string;
  fps: number;
  loop: boolean;
}

function animate(rig: Rig, { fps, loop }: WantedAnimation): MeshArrays {
  const shape = merge(rig.parts, true);
  return { ...shape, animation: { ...bake(rig, fps, loop), loop } };
}

/** Every part of the file in its place, as one mesh. Messages leave out the file's name. */
export async function readMesh(
  name: string,
  bytes: Uint8Array,
  readBeside: ReadBeside,
  wanted?: WantedAnimation,
): Promise<MeshArrays> {
  const extension = /\.\w+$/.exec(name.toLowerCase())?.[0] ?? "";
  const read =
    READERS[extension] ??
    refuse("a mesh file's name must end in .obj, .stl, .ply, .gltf, .glb or .fbx");
  if (bytes.length === 0) refuse("the file is empty");
  try {
    const readRig = RIG_READERS[extension];
    if (wanted && readRig) return animate(await readRig(bytes, wanted.name, readBeside), wanted);
    if (wanted) findAnimation([], wanted.name);
    return merge(await read(bytes, readBeside));
  } catch (error) {
    if (error instanceof SiltError) throw error;
    refuse(`it is not a whole and valid ${extension} file: ${(error as Error).message}`);
  }
}
