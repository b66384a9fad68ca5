// Mesh files: whole, as people save them, cut short and damaged. These need no browser.
import { expect, test } from "@playwright/test";
import fc from "fast-check";
import { SiltError } from "../src/error.js";
import { readMesh } from "../src/mesh/read_mesh.js";
import * as write from "./mesh_files.js";
import { fuzzing } from "./support.js";

type Content = string | Uint8Array;

// prettier-ignore
const TETRAHEDRON = {
  points: [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]],
  faces: [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]],
};
const WHOLE = write.cornersOf(TETRAHEDRON);
// prettier-ignore
const TRIANGLE = { points: [[1, 0, 0], [0, 1, 0], [0, 0, 1]], faces: [[0, 1, 2]] };
const OBJ = write.obj(TETRAHEDRON);

const FORMATS: Record<string, (shape: write.Shape) => Content> = {
  "text.obj": write.obj,
  "negative.OBJ": (shape) => write.obj(shape, -shape.points.length),
  "text.stl": write.textStl,
  "binary.STL": write.binaryStl,
  "text.ply": write.textPly,
  "little.ply": (shape) => write.binaryPly(shape, "LE"),
  "big.ply": (shape) => write.binaryPly(shape, "BE"),
  "text.gltf": write.gltf,
  "binary.glb": write.glb,
  "text.fbx": write.textFbx,
  "narrow.fbx": (shape) => write.binaryFbx(shape, 7400),
  "wide.Fbx": (shape) => write.binaryFbx(shape, 7500),
};

/** The corners of each face. The bytes lie inside a larger buffer, at an odd offset. */
async function read(name: string, content: Content, beside: Record<string, Uint8Array> = {}) {
  const bytes = Buffer.concat([Buffer.of(7), Buffer.from(content), Buffer.alloc(99, 7)]);
  const mesh = await readMesh(name, bytes.subarray(1, -99), async (path) => {
    if (!beside[path]) throw new Error("there is no such file");
    return beside[path];
  });
  const corners = Array.from(mesh.indices ?? [], (i) =>
    [0, 1, 2].map((axis) => mesh.positions[3 * i + axis] + 0),
  );
  return Array.from(mesh.faceSizes ?? [], (size) => corners.splice(0, size));
}

/** The faces, or null if the file is refused as it should be. */
const readOrRefuse = (...file: Parameters<typeof read>) =>
  read(...file).catch((error: unknown) => {
    if (error instanceof SiltError && /^(input|limit)$/.test(error.code)) return null;
    throw error;
  });

const rounded = (faces: number[][][]) =>
  faces.map((face) => face.flat().map((x) => Math.round(1e4 * x) / 1e4 + 0));

test.describe("properties", () => {
  const { runs, timeout } = fuzzing(2 * Object.keys(FORMATS).length);
  test.describe.configure({ timeout });

  const coordinate = fc.float({ noNaN: true, noDefaultInfinity: true }).map((x) => x + 0);
  const shapes = (name: string) =>
    fc.array(fc.tuple(coordinate, coordinate, coordinate), { minLength: 1 }).chain((points) => {
      const maxLength = /stl|gl/i.test(name) ? 3 : 9;
      const face = fc.array(fc.nat(points.length - 1), { minLength: 3, maxLength });
      return fc.record({ points: fc.constant(points), faces: fc.array(face, { minLength: 1 }) });
    });
  const damage = fc.record({
    at: fc.noBias(fc.nat()),
    remove: fc.nat(4),
    insert: fc.oneof(
      fc.uint8Array({ maxLength: 4 }),
      fc.constantFrom("-", "0", "9", "99999", "1e99", ".", "{", "}", '"', "\n", "\\", " "),
    ),
    overwrite: fc.boolean(),
  });

  for (const [name, format] of Object.entries(FORMATS)) {
    test(`${name} gives back what was written`, async () => {
      const property = fc.asyncProperty(shapes(name), async (shape) => {
        expect(await read(name, format(shape))).toEqual(write.cornersOf(shape));
      });
      await fc.assert(property, runs);
    });

    test(`${name}, damaged, is refused or is still a mesh`, async () => {
      const damages = fc.array(damage, { minLength: 1, maxLength: 4 });
      const property = fc.asyncProperty(shapes(name), damages, async (shape, changes) => {
        const bytes = [...Buffer.from(format(shape))];
        for (const { at, remove, insert, overwrite } of changes) {
          const added = Buffer.from(insert);
          bytes.splice(at % bytes.length, overwrite ? added.length : remove, ...added);
        }
        const faces = await readOrRefuse(name, Uint8Array.from(bytes));
        const isFace = (face: number[][]) => face.length >= 3 && face.flat().every(Number.isFinite);
        return faces === null || (faces.length > 0 && faces.every(isFace));
      });
      await fc.assert(property, runs);
    });
  }
});

for (const [name, format] of Object.entries(FORMATS)) {
  const content = format(TETRAHEDRON);

  test(`${name}, cut at any byte, is whole or refused`, async () => {
    const bytes = Buffer.from(content);
    for (let size = 0; size < bytes.length; size++) {
      const faces = await readOrRefuse(name, bytes.subarray(0, size));
      // An OBJ file that is cut between lines is simply a smaller one.
      const smaller = /obj/i.test(name) && bytes.subarray(size - 1, size + 1).includes("\n");
      if (faces) expect(faces, `${size} bytes`).toEqual(WHOLE.slice(0, smaller ? faces.length : 4));
    }
  });

  if (typeof content !== "string") continue;
  test(`${name} is read as Windows and editors save it`, async () => {
    const windows = `\ufeff${content.replaceAll("\n", "\r\n")}`;
    for (const saved of [
      windows,
      Buffer.from(windows, "utf16le"),
      Buffer.from(windows, "utf16le").swap16(),
      Buffer.from(content, "latin1"),
      content.replaceAll("\n", " \n\n\t"),
      content.trimEnd(),
      content.replaceAll("\n", "\r"),
    ]) {
      expect(await read(name, saved)).toEqual(WHOLE);
    }
  });
}

test("OBJ keeps a concave face, and passes over all else", async () => {
  const text =
    "mtllib C:\\absent\\\nv 0 0 0 1 0 0\n# C:\\models\\\nv 6 0 0 2\nv 3 1 .0\nv 1,0 1 0 # comma\n" +
    "v 1 3 0\nv 0 3e0 0\nv 9 9 9\nvt 0 0\nusemtl red\nl 1 7\nf 1 7\nf 2/1 3/1 4/1 5/1 \\\r\n6/1 1/1";
  expect(rounded(await read("L.obj", text))).toEqual([
    [3, 0, 0, 3, 1, 0, 1, 1, 0, 1, 3, 0, 0, 3, 0, 0, 0, 0],
  ]);
});

test("STL may be padded, or hold several solids, in capitals", async () => {
  const padded = Buffer.concat([write.binaryStl(TETRAHEDRON), Buffer.alloc(3)]);
  expect(await read("a.stl", padded)).toEqual(WHOLE);
  const twice = write.textStl(TETRAHEDRON).repeat(2).toUpperCase();
  expect(await read("a.stl", twice)).toEqual([...WHOLE, ...WHOLE]);
});

test("PLY may have its faces first, and other properties and elements", async () => {
  const text =
    "ply\nformat ascii 1.0\nelement face 1\nproperty list uchar float texcoord\n" +
    "property list uchar uint vertex_index\nelement vertex 3\nproperty float nx\n" +
    "property double z\nproperty double y\nproperty double x\nelement camera 1\nproperty float x\n" +
    "end_header\n2 0.5 0.5 3 0 1 2\nnan 0 0 1\n-nan 0 1 0\n0 1 0 0\n7\n";
  expect(await read("a.ply", text)).toEqual([TRIANGLE.points]);
});

test("glTF places each instance by its nodes, and keeps a mirrored one facing out", async () => {
  const nodes = [
    { mesh: 0, translation: [5, 0, 0], rotation: [0, 0, Math.SQRT1_2, Math.SQRT1_2] },
    { children: [2], scale: [2, 2, 2] },
    { mesh: 0, matrix: [-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1.5, 0, 1] },
    { mesh: 0 },
  ];
  const scenes = [{ nodes: [3] }, { nodes: [0, 1] }];
  expect(rounded(await read("a.gltf", write.gltf(TRIANGLE, { nodes, scenes, scene: 1 })))).toEqual([
    [5, 1, 0, 4, 0, 0, 5, 0, 1],
    [0, -3, 2, 0, -1, 0, -2, -3, 0],
  ]);
});

test("glTF strips and fans become triangles, and lines are left out", async () => {
  const primitives = [5, 1, 6].map((mode) => ({ attributes: { POSITION: 0 }, mode }));
  // prettier-ignore
  const faces = [[0, 1, 2], [2, 1, 3], [0, 1, 2], [0, 2, 3]];
  expect(await read("a.gltf", write.gltf(TETRAHEDRON, { meshes: [{ primitives }] }))).toEqual(
    write.cornersOf({ ...TETRAHEDRON, faces }),
  );
});

test("glTF asks for the buffers beside it, and for no image", async () => {
  const textured = { images: [{ uri: "absent.png" }], extensionsRequired: ["EXT_texture_webp"] };
  const text = write.gltf(TETRAHEDRON, textured, "my%20parts/a.bin");
  const buffer = write.gltfBuffer(TETRAHEDRON);
  expect(await read("a.gltf", text, { "my parts/a.bin": buffer })).toEqual(WHOLE);
  await expect(read("a.gltf", text)).rejects.toThrow("a.bin': there is no such file");
  const cut = { "my parts/a.bin": buffer.subarray(0, -1) };
  await expect(read("a.gltf", text, cut)).rejects.toThrow("a.bin' is truncated");
});

test("FBX places each instance by its models, in the file's own axes and unit", async () => {
  const models = [
    { properties: { "Lcl Translation": [5, 0, 0], GeometricScaling: [-1, 1, 1] } },
    { parent: 0, properties: { "Lcl Rotation": [90, 0, 90], RotationPivot: [1, 0, 0] } },
    { properties: { "Lcl Rotation": [90, 0, 90], RotationOrder: [5], "Lcl Scaling": [2, 2, 2] } },
  ];
  for (const file of [write.textFbx(TRIANGLE, models), write.binaryFbx(TRIANGLE, 7500, models)]) {
    expect(rounded(await read("a.fbx", file)).sort()).toEqual([
      [0, 0, 2, -2, 0, 0, 0, -2, 0],
      [5, 0, 1, 5, 1, 0, 4, 0, 0],
      [6, 0, 0, 6, -1, 1, 7, -1, 0],
    ]);
  }
});

test("each format gives its texture coordinates and its image", async () => {
  const look = async (name: string, content: string, library = "") => {
    const mesh = await readMesh(name, Buffer.from(content), async () => Buffer.from(library));
    const image = typeof mesh.image === "object" ? [...mesh.image] : mesh.image;
    return [Array.from(mesh.uvs ?? []).join(" "), image, mesh.hasOtherImages];
  };
  const library =
    "newmtl a\r\nmap_Kd a.png\r\nnewmtl b c\r\n\tmap_Kd -s 1 1 1 -clamp on x\\b c.png \r\n";
  const obj =
    "mtllib m/a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0.5 1\nvt 2 3\nusemtl a\nf 1/1 2/1 3/1\n" +
    "usemtl b c\nf 1/1 2/2 3/-1\nf 1/2 3/1 2/9\n";
  expect(await look("a.obj", obj, library)).toEqual([
    "0 0 0 0 0 0 0.5 1 2 3 2 3 2 3 0.5 1 0 0",
    "m/x/b c.png",
    true,
  ]);
  await fc.assert(
    fc.asyncProperty(fc.nat(library.length), fc.string(), async (at, more) => {
      const [uvs] = await look("a.obj", obj, library.slice(0, at) + more + library.slice(at + 1));
      return String(uvs).split(" ").length === 18;
    }),
  );

  const ply =
    "ply\nformat ascii 1.0\ncomment TextureFile é.png\nelement vertex 3\nproperty float x\nproperty float y\n" +
    "property float s\nproperty float t\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n" +
    "0 0 1 2\n1 0 3 4\n0 1 5 6\n3 2 1 0\n";
  expect(await look("a.ply", ply)).toEqual(["5 6 3 4 1 2", "é.png", false]);

  const gltf = (image: object) =>
    write.gltf(TRIANGLE, {
      meshes: [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, material: 0 }] }],
      accessors: ["VEC3", "VEC2"].map((type) => ({
        bufferView: 0,
        componentType: 5126,
        count: 3,
        type,
      })),
      bufferViews: [
        { buffer: 0, byteLength: 36 },
        { buffer: 0, byteOffset: 40, byteLength: 2 },
      ],
      materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }],
      textures: [{ source: 0 }],
      images: [image],
    });
  expect(await look("a.gltf", gltf({ uri: "a%20b.png" }))).toEqual([
    "1 1 0 1 1 1",
    "a b.png",
    false,
  ]);
  expect((await look("a.gltf", gltf({ bufferView: 1 })))[1]).toEqual([1, 0]);
  expect((await look("a.gltf", gltf({ uri: "data:image/png;base64,AQI=" })))[1]).toEqual([1, 2]);

  const fbx = (video: string) =>
    write
      .textFbx(TRIANGLE)
      .replace(
        "Vertices:",
        'LayerElementUV: 0 {\nMappingInformationType: "ByPolygonVertex"\nUV: *4 {\na: 1,2,3,4\n}\nUVIndex: *3 {\na: 1,0,1\n}\n}\n$&',
      )
      .replace(
        "Geometry:",
        `Material: 3\nTexture: 4 {\nRelativeFilename: "x\\a.png"\n}\nVideo: 5 {\n${video}\n}\n$&`,
      )
      .replace("C:", `C: "OO",3,${2n ** 60n}\nC: "OP",4,3,"DiffuseColor"\nC: "OO",5,4\n$&`);
  expect(await look("a.fbx", fbx(""))).toEqual(["3 4 1 2 3 4", "x/a.png", false]);
  expect((await look("a.fbx", fbx('Content: , "AQI="')))[1]).toEqual([1, 2]);
});

test("a file that is refused is told why", async () => {
  const gltf = (changes: object, uri?: string) => write.gltf(TETRAHEDRON, changes, uri);
  const ply = write.textPly(TETRAHEDRON);
  const cases: [string, Content, string][] = [
    ["a.txt", OBJ, "must end in .obj, .stl, .ply, .gltf, .glb or .fbx"],
    ["a.glb", "", "the file is empty"],
    ["a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nl 1 2 3\n", "the mesh has no faces"],
    ["a.obj", `${OBJ}v 0 nan 0\n`, "line 9 has 'nan'"],
    ["a.obj", `${OBJ}f 1 2 9\n`, "but there are only 4"],
    ["a.obj", `${OBJ}f 1/1 2/1 3`, "its last line is unfinished"],
    ["a.obj", `${OBJ}f 1 2 3 \\\n`, "its last line is unfinished"],
    ["a.obj", `${OBJ}\0`, "plain text"],
    ["a.stl", write.binaryStl(TETRAHEDRON).subarray(0, -1), "fewer triangles than its header"],
    ["a.stl", write.textStl(TETRAHEDRON).replace("vertex 0 0 0", ""), "line 8 has 2 corners"],
    ["a.ply", ply.replace("vertex 4", "vertex many"), "'element vertex many'"],
    ["a.ply", ply.replace("face 4", "face 4000000000"), "face 5 of 4000000000"],
    ["a.gltf", "Dear reader", "not a whole and valid .gltf file"],
    ["a.gltf", gltf({ extensionsRequired: ["KHR_draco_mesh_compression"] }), "uncompressed"],
    ["a.gltf", gltf({ extensionsRequired: ["EXT_meshopt_compression"] }), "uncompressed"],
    ["a.gltf", gltf({}, "https://example.invalid/a.bin"), "is not beside it"],
    ["a.gltf", gltf({ nodes: [{ mesh: 0, children: [0] }] }), "node 0 has two parents"],
    ["a.gltf", gltf({ bufferViews: [{ buffer: 0, byteLength: 60 }] }), "accessor 1 is damaged"],
    ["a.fbx", write.textFbx(TETRAHEDRON, [{}], 6100), "version 6100 is too old"],
    ["a.fbx", write.textFbx(TETRAHEDRON).replace("*12", "*15"), "Vertices are not all there"],
  ];
  for (const [name, content, cause] of cases) {
    const error = { code: "input", message: expect.stringContaining(cause) };
    await expect(read(name, content), cause).rejects.toMatchObject(error);
  }
});

test("instances count towards the limit of triangles", async () => {
  const shape = { ...TRIANGLE, faces: Array(10_000).fill([0, 1, 2]) };
  const nodes = Array(4000).fill({ mesh: 0 });
  const text = write.gltf(shape, { nodes, scenes: [{ nodes: [...nodes.keys()] }] });
  await expect(read("a.gltf", text)).rejects.toMatchObject({ code: "limit" });
});

test("colours come from vertices, or else from materials", async () => {
  const bytes = (text: string): Uint8Array => new TextEncoder().encode(text);
  const library = (): Promise<Uint8Array> => Promise.resolve(bytes("newmtl a\nKd 0.5 0.25 1"));
  const firstColor = async (name: string, text: string): Promise<number[]> =>
    Array.from((await readMesh(name, bytes(text), library)).colors ?? []).slice(0, 3);
  const obj = (color: string): string =>
    `mtllib m.mtl\nv 0 0 0${color}\nv 1 0 0${color}\nv 0 1 0${color}\nusemtl a\nf 1 2 3`;
  expect(await firstColor("a.obj", obj(""))).toEqual([0.5, 0.25, 1]);
  expect(await firstColor("a.obj", obj(" 255 0 0"))).toEqual([1, 0, 0]);
  const ply = `ply\nformat ascii 1.0\nelement vertex 3\n${["x", "y", "z", "red", "green", "blue"].map((name) => `property uchar ${name}\n`).join("")}element face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0 0 255 0\n1 0 0 0 0 0\n0 1 0 0 0 0\n3 0 1 2\n`;
  expect(await firstColor("a.ply", ply)).toEqual([0, 1, 0]);
});
