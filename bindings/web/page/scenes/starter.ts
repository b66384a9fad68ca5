// A scene for particle files or meshes that came without one, fitted to their bounds.
import type { FileData, Silt } from "silt";
import { type Bounds, type Cloud, measureCloud, measureMesh, sizeOf, union } from "./measure.js";
import { newScene, type Scene, stemOf } from "./scene.js";

/** JSON's strings are YAML's too, once what YAML takes for a control or a line break is escaped. */
const quoted = (name: string): string =>
  JSON.stringify(name).replace(
    /[\x7f-\x9f\u2028\u2029\ufeff]/g,
    (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

const rounded = (value: number, digits = 3): number => Number(value.toPrecision(digits));

/** To a thousandth of `size`, however far from the origin. */
function vector(values: number[], size: number): string {
  const unit = 10 ** Math.floor(Math.log10(size) - 3);
  return `[${values.map((value) => rounded(Math.round(value / unit) * unit, 12)).join(", ")}]`;
}

const colliders = (meshes: string[], placement = ""): string =>
  meshes
    .map((file) => `  - {shape: mesh, file: ${quoted(file)}, ${placement}color: "#8f98a8"}\n`)
    .join("");

function meshScene(meshes: string[], bounds: Bounds): string {
  const scale = 1 / (sizeOf(bounds) || 1);
  const { min, max } = bounds;
  const position = [-(min[0] + max[0]) / 2, -min[1], -(min[2] + max[2]) / 2].map((x) => x * scale);
  const height = (max[1] - min[1]) * scale;
  const placement = `scale: ${rounded(scale, 6)}, position: ${vector(position, 1)}, `;
  return `# Beads rain on your mesh, which is scaled to a metre across and stood on the floor.
domain: {min: [-1, 0, -1], max: [1, 2, 1]}
background: "#20242c"
floor: "#4a505c"
camera: {position: ${vector([1.2, 0.9 + height / 2, 2.4], 1)}, target: ${vector([0, 0.1 + height / 2, 0], 1)}}
groups:
  beads:
    solver: vfx
    radius: [0.005, 0.009]
    params: {restitution: 0.35}
    sources:
      - emit: box
        position: ${vector([0, height + 0.6, 0], 1)}
        size: [0.6, 0.02, 0.6]
        rate: 1200
        lifetime: 3
    style: {color: speed, colormap: ["#b5552d", "#d9a354", "#f0dcae"], range: [0, 3]}
colliders:
${colliders(meshes, placement)}`;
}

function cloudScene(tables: string[], clouds: Cloud[], meshes: string[], solids: Bounds[]): string {
  const flat = meshes.length === 0 && clouds.every(({ dimensions }) => dimensions === 2);
  const radius = Math.min(...clouds.map((cloud) => cloud.radius));
  const bounds = union([...clouds, ...solids]);
  const size = Math.max(sizeOf(bounds), 10 * Math.max(...clouds.map((cloud) => cloud.radius)));
  const corner = (values: number[], margin: number): string =>
    vector(
      values.slice(0, flat ? 2 : 3).map((value) => value + margin * size),
      size,
    );
  // A fall through the scene takes about a second at any size.
  const gravity = size > 0.3 && size < 10 ? 9.81 : rounded(5 * size);
  return `# Your particles fall as grains, in a box that is fitted round them.
dimensions: ${flat ? 2 : 3}
domain: {min: ${corner(bounds.min, -0.25)}, max: ${corner(bounds.max, 0.25)}}
gravity: [0, ${-gravity}${flat ? "" : ", 0"}]
background: "#20242c"
${flat ? "" : 'floor: "#4a505c"\n'}groups:
  particles:
    solver: pbd
    radius: ${rounded(radius)} # where the file gives none
    sources:
${tables.map((file) => `      - {file: ${quoted(file)}}\n`).join("")}\
    style: {color: id, colormap: ["#b5552d", "#d9a354", "#f0dcae"]}
${meshes.length > 0 ? `colliders:\n${colliders(meshes)}` : ""}`;
}

async function kindOf(file: File): Promise<"mesh" | "table" | undefined> {
  if (/\.ply$/i.test(file.name)) {
    return /^element\s+face\s+[1-9]/m.test(await file.slice(0, 65536).text()) ? "mesh" : "table";
  }
  if (/\.(obj|stl|gltf|glb|fbx)$/i.test(file.name)) return "mesh";
  return /\.(csv|tsv|txt|xyz|dat|dump)$/i.test(file.name) ? "table" : undefined;
}

/** For a table that cannot be read as it is. Its scene then fails, at a line where it can be mended. */
const UNMEASURED: Cloud = { min: [0, 0, 0], max: [1, 1, 1], dimensions: 3, radius: 0.01 };

export async function starterScene(
  silt: Silt,
  given: File[],
  files: Record<string, FileData>,
): Promise<Scene> {
  const kinds = await Promise.all(given.map(kindOf));
  const names = (kind: string): string[] =>
    given.filter((_, index) => kinds[index] === kind).map(({ name }) => name);
  const [tables, meshes] = [names("table"), names("mesh")];
  const title = tables[0] ?? meshes[0];
  if (title === undefined) {
    throw new Error(
      "this page opens scenes (YAML, JSON), particles (CSV, PLY), meshes (OBJ, STL, PLY, glTF, " +
        "GLB, FBX), solvers (.wasm), and any other file that the scene names.",
    );
  }
  const solids = await Promise.all(meshes.map((file) => measureMesh(file, files)));
  const clouds = await Promise.all(
    tables.map((file) => measureCloud(silt, file, files).catch(() => UNMEASURED)),
  );
  const text =
    tables.length > 0
      ? cloudScene(tables, clouds, meshes, solids)
      : meshScene(meshes, union(solids));
  return newScene(`${stemOf(title)}.yaml`, text, { title, files });
}
