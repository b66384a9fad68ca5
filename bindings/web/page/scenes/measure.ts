// The extent of a particle file or a mesh, as silt itself reads it.
import { type FileData, readMesh, type Silt, type Vec3 } from "silt";
import { messageOf } from "../ui/words.js";

type Files = Record<string, FileData>;

export interface Bounds {
  min: Vec3;
  max: Vec3;
}

export interface Cloud extends Bounds {
  dimensions: 2 | 3;
  /** The file's largest, or one at which typical neighbours do not quite touch. */
  radius: number;
}

const AXES = [0, 1, 2] as const;
/** The probe's radius, which shows that the file gave none. */
const UNSET = 2 ** -10;
/** Where the probe's walls are. Nearer ones would move or remove the particles beyond them. */
const FAR = 1e15;

export function union(all: Bounds[]): Bounds {
  return {
    min: AXES.map((axis) => Math.min(...all.map(({ min }) => min[axis]))) as Vec3,
    max: AXES.map((axis) => Math.max(...all.map(({ max }) => max[axis]))) as Vec3,
  };
}

export function sizeOf({ min, max }: Bounds): number {
  return Math.max(...AXES.map((axis) => max[axis] - min[axis]));
}

function boundsOf(positions: ArrayLike<number>): Bounds {
  const min: Vec3 = [Infinity, Infinity, Infinity];
  const max: Vec3 = [-Infinity, -Infinity, -Infinity];
  for (let i = 0; i < positions.length; i++) {
    const [axis, value] = [(i % 3) as 0 | 1 | 2, positions[i] ?? 0];
    min[axis] = Math.min(min[axis], value);
    max[axis] = Math.max(max[axis], value);
  }
  return { min, max };
}

/** The median distance to the nearest neighbour, over a sample. */
function spacingOf(positions: Float32Array): number {
  const count = positions.length / 3;
  const gap = (i: number, j: number): number => ((positions[i] ?? 0) - (positions[j] ?? 0)) ** 2;
  const nearest = Array.from({ length: 31 }, (_, sample) => {
    const i = 3 * Math.floor((sample * count) / 31);
    let least = Infinity;
    for (let j = 0; j < positions.length; j += 3) {
      least = Math.min(least, gap(i, j) + gap(i + 1, j + 1) + gap(i + 2, j + 2) || Infinity);
    }
    return Math.sqrt(least);
  });
  return nearest.sort((a, b) => a - b)[15] ?? Infinity;
}

export async function measureCloud(silt: Silt, file: string, files: Files): Promise<Cloud> {
  const groups = { particles: { solver: "vfx", radius: UNSET, sources: [{ file }] } };
  const probe = (dimensions: number): ReturnType<Silt["load"]> => {
    const corner = (at: number): number[] => Array<number>(dimensions).fill(at);
    const domain = { min: corner(-FAR), max: corner(FAR) };
    return silt.load({ dimensions, domain, groups }, { files, onWarning: () => undefined });
  };
  const world = await probe(3).catch((error: unknown) => {
    if (messageOf(error).includes("no column z")) return probe(2);
    throw error;
  });
  try {
    const group = world.group("particles");
    const { position, velocity } = await group.read(["position", "velocity"]);
    if (position.length === 0) throw new Error(`${file} holds no particles.`);
    const bounds = boundsOf(position);
    const level = (vectors: Float32Array): boolean => vectors.every((z, i) => i % 3 < 2 || z === 0);
    const { maxRadius } = group.stats();
    const guess = Math.min(0.45 * spacingOf(position), (sizeOf(bounds) || 1) / 20);
    return {
      ...bounds,
      dimensions: level(position) && level(velocity) ? 2 : 3,
      radius: maxRadius === UNSET ? guess : maxRadius,
    };
  } finally {
    world.dispose();
  }
}

export async function measureMesh(file: string, files: Files): Promise<Bounds> {
  return boundsOf((await readMesh(file, { files })).positions);
}
