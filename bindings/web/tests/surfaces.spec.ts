// Cloth and soft bodies as they are drawn, with their meshes' own images.
import type { Page } from "@playwright/test";
import { expect, test } from "./library.js";
import { test as pageTest } from "./playground.js";

/** A square of two triangles, with a seam in its image along their common edge. */
const SQUARE = `mtllib square.mtl
v 0.2 0.2 0.5\nv 0.8 0.2 0.5\nv 0.2 0.8 0.5\nv 0.8 0.8 0.5\nvt 0.1 0.5\nvt 0.9 0.5
usemtl skin\nf 1/1 2/1 3/1\nf 2/2 4/2 3/2\n`;
const LIBRARY = "newmtl skin\nmap_Kd C:\\art\\skin.png\n";
const SCENE = `size: [100, 100]
background: "#000000"
camera: {position: [0.5, 0.5, 3], target: [0.5, 0.5, 0.5], fov: 22.6}
light: [0, 1, 1]
groups:
  cloth:
    solver: cloth
    radius: 0.02
    sources:
      - {generate: mesh, file: square.obj}
      - {generate: rope, from: [0.1, 0.7, 0.6], to: [0.9, 0.7, 0.6]}
    pins: [{min: [0, 0.69, 0], max: [1, 1, 1]}]
`;

/** A PNG file that is red on the left and green on the right. */
async function halves(page: Page) {
  const bytes = await page.evaluate(async () => {
    const canvas = new OffscreenCanvas(8, 1);
    const pixels = Array.from({ length: 8 }, (_, x) =>
      x < 4 ? [255, 0, 0, 255] : [0, 255, 0, 255],
    );
    canvas
      .getContext("2d")
      ?.putImageData(new ImageData(new Uint8ClampedArray(pixels.flat()), 8), 0, 0);
    return [...new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer())];
  });
  return bytes;
}

test("cloth has its mesh's image on both sides, and a rope's shadow", async ({ page }) => {
  const seen = await page.evaluate(
    async ({ scene, texts, image }) => {
      const warnings: string[] = [];
      const silt = await lib.createSilt({ debug: true, onWarning: (text) => warnings.push(text) });
      const world = await silt.load(scene, {
        files: { ...texts, "skin.png": new Uint8Array(image) },
      });
      world.step();
      const front = await world.capture();
      const back = await world.capture({ position: [0.5, 0.5, -2], light: [0, 1, -1] });
      const clean = [...warnings];
      await silt.load(scene, { files: texts });
      return {
        lit: [pixel(front, 0.35, 0.35), pixel(front, 0.7, 0.45), pixel(back, 0.65, 0.35)],
        shaded: pixel(front, 0.7, 0.6),
        rope: pixel(front, 0.13, 0.71),
        outside: pixel(front, 0.13, 0.5),
        warnings: [clean, warnings],
      };
    },
    {
      scene: SCENE,
      texts: { "square.obj": SQUARE, "square.mtl": LIBRARY },
      image: await halves(page),
    },
  );
  const brightest = ([red = 0, green = 0]: number[]) =>
    red > 150 && green < 60 ? "red" : green > 150 && red < 60 ? "green" : `${red} ${green}`;
  expect(seen.lit.map(brightest)).toEqual(["red", "green", "red"]);
  expect(seen.shaded[1]).toBeLessThan(0.8 * seen.lit[1][1]);
  expect(Math.min(...seen.rope)).toBeGreaterThan(100);
  expect(seen.outside).toEqual([0, 0, 0, 255]);
  expect(seen.warnings).toEqual([[], [expect.stringContaining("skin.png is not there")]]);
});

test("a soft body carries a mesh that is given as arrays", async ({ page }) => {
  const seen = await page.evaluate(
    async (image) => {
      const silt = await lib.createSilt({ debug: true });
      const wedge = {
        positions: [0.1, 0.1, 0.1, 0.9, 0.1, 0.1, 0.1, 0.9, 0.1, 0.1, 0.1, 0.9],
        indices: [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3],
        uvs: [0.9, 0.5, 0.9, 0.5, 0.9, 0.5, 0.9, 0.5],
        image: new Uint8Array(image),
      };
      const groups = {
        a: { solver: "soft", radius: 0.04, sources: [{ fill: "mesh", file: "wedge" }] },
      };
      const camera = { position: [0.5, 0.5, 30], target: [0.5, 0.5, 0.5], fov: 1.94 };
      const scene = { size: [100, 100], background: "#000000", camera, groups };
      const world = await silt.load(scene, { meshes: { wedge }, onWarning: () => undefined });
      world.step();
      const picture = await world.capture();
      return [pixel(picture, 0.8, 0.13), pixel(picture, 0.6, 0.6)];
    },
    await halves(page),
  );
  expect(seen[0][1]).toBeGreaterThan(seen[0][0] + 80);
  expect(seen[1]).toEqual([0, 0, 0, 255]);
});

pageTest("the page takes a mesh's materials and image after its scene", async ({ app, page }) => {
  await app.start();
  await app.drop({ "cloth.yaml": SCENE, "square.obj": SQUARE });
  await app.shows("cloth.yaml");
  await app.drop({ "square.mtl": LIBRARY, "skin.png": new Uint8Array(await halves(page)) });
  await expect.poll(async () => (await app.patch("green")).x).toBeGreaterThan(0.52);
});
