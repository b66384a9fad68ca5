// Meshes that deform: from a file's animation, a sequence of files, or arrays.
import { readFileSync } from "node:fs";
import { test as plainTest } from "@playwright/test";
import fc from "fast-check";
import { SiltError } from "../src/error.js";
import { readMesh } from "../src/mesh/read_mesh.js";
import { expect, test } from "./library.js";
import { fuzzing } from "./support.js";

const fixture = (name: string): Buffer => readFileSync(`../../tests/io/${name}`);

for (const file of ["arm.gltf", "arm.fbx"]) {
  const read = (name: string, loop: boolean, bytes = fixture(file)) =>
    readMesh(file, bytes, () => Promise.reject(new Error()), { name, fps: 2.5, loop });

  plainTest(`${file} is skinned and morphed`, async () => {
    const { animation } = await read("bend", false);
    const expected = [0, 1 / 3, 2 / 3, 1].flatMap((time) => {
      const [c, s] = [Math.cos((time * Math.PI) / 2), Math.sin((time * Math.PI) / 2)];
      return [0, 0, 2 * time, 1 + c, s, 0, 1 - s / 2, (1 + c) / 2, 0];
    });
    expect(Array.from(animation?.poses ?? [])).toEqual(expected.map((x) => expect.closeTo(x, 5)));
    expect(animation?.fps).toBeCloseTo(3);
    expect((await read("0", true)).animation?.poses.length).toBe(27);
    await expect(read("wave", false)).rejects.toThrow("no animation 'wave'; it has 'bend'");
  });

  plainTest(`properties: a damaged ${file} gives whole poses, or is refused`, async () => {
    const { runs, timeout } = fuzzing(2);
    plainTest.setTimeout(timeout);
    const change = fc.tuple(fc.nat(fixture(file).length - 1), fc.constantFrom(..."013,-A"));
    const survives = async (changes: [number, string][]): Promise<void> => {
      const bytes = fixture(file);
      for (const [at, letter] of changes) bytes.write(letter, at);
      const mesh = await read("0", false, bytes).catch((error: unknown) => {
        expect(error).toBeInstanceOf(SiltError);
      });
      if (mesh) expect((mesh.animation?.poses.length ?? 1) % mesh.positions.length).toBe(0);
    };
    await fc.assert(fc.asyncProperty(fc.array(change, { maxLength: 3 }), survives), runs);
  });
}

plainTest(
  "a file whose skin and shapes are both damaged leaves no rejection uncaught",
  async () => {
    const bytes = Buffer.from(
      fixture("arm.fbx").toString().replaceAll("Indexes: *", "Indexes: *9"),
    );
    const wanted = { name: "0", fps: 2.5, loop: false };
    const reading = readMesh("arm.fbx", bytes, () => Promise.reject(new Error()), wanted);
    await expect(reading).rejects.toThrow("Indexes are not all there");
    await new Promise(setImmediate);
  },
);

test("a deforming mesh lifts what is on it, however it is given", async ({ page }) => {
  const seen = await page.evaluate(async (arm) => {
    const silt = await lib.createSilt({ debug: true });
    const pose = (k: number) =>
      [-1, -1, 3, -1, -1, 3].flatMap((x, i) => (i % 2 ? [0.3 + 0.01 * k, x] : [x]));
    const numbers = Array.from({ length: 12 }, (_, k) => k);
    const files: Record<string, string> = { "arm.gltf": arm };
    for (const k of numbers) {
      const lines = [0, 3, 6].map((at) => ["v", ...pose(k).slice(at, at + 3)].join(" "));
      files[`lift_${k + 1}.obj`] = `${lines.join("\n")}\nf 1 2 3\n`;
    }
    const sources = [{ fill: "sphere", position: [0.5, 0.31, 0.5], radius: 1e-5, count: 1 }];
    const groups = { drop: { solver: "vfx", params: { restitution: 0 }, sources } };
    const load = (colliders: object[]) => silt.load({ groups, colliders }, { files });
    const lifts: number[][] = [];
    for (const way of ["sequence", "poses", "vertices"]) {
      const world = await load(way === "sequence" ? [{ shape: "mesh", file: "lift_%d.obj" }] : []);
      const animation = way === "poses" ? { poses: numbers.flatMap(pose), fps: 60 } : undefined;
      const floor =
        way !== "sequence" && world.addCollider({ mesh: { positions: pose(0), animation } });
      for (let k = 1; k <= 10; k++) {
        if (floor && !animation) floor.deform(pose(k));
        world.step();
      }
      const { position, velocity } = await world.group("drop").read(["position", "velocity"]);
      lifts.push([position[1], velocity[1]]);
    }
    const bent = await load([{ shape: "mesh", file: "arm.gltf", animation: "bend" }]);
    bent.step();
    bent.draw();
    delete files["lift_4.obj"];
    const gap = await load([{ shape: "mesh", file: "lift_%d.obj" }]).catch(String);
    return { lifts, gap };
  }, fixture("arm.gltf").toString());
  expect(seen.lifts).toEqual(Array(3).fill([expect.closeTo(0.41, 3), expect.closeTo(0.6, 3)]));
  expect(seen.gap).toContain("lift_4.obj is missing");
});
