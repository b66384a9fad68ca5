// Exposure, environments and motion blur in the library.
import { readFileSync, writeFileSync } from "node:fs";
import { expect, native, test } from "./library.js";

test("an environment comes from a scene's file or an array, and a view turns it", async ({
  page,
}) => {
  const seen = await page.evaluate(async () => {
    const silt = await lib.createSilt();
    const header = new TextEncoder().encode("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n");
    const files = { "sky.hdr": Uint8Array.of(...header, 128, 0, 0, 128, 128, 0, 0, 128) };
    const scene = {
      size: [16, 16],
      environment: "sky.hdr",
      camera: { position: [0.5, 0.5, 5] },
      groups: { a: { solver: "vfx", sources: [{ fill: "box", count: 1 }] } },
    };
    const world = await silt.load(scene, { files });
    const corner = async (view = {}) => pixel(await world.capture(view), 0.03, 0.97).slice(0, 3);
    const colors = [await corner(), await corner({ exposure: 1 })];
    const ahead = (i: number) => (i >> 2) % 8 >= 2 && (i >> 2) % 8 < 6;
    const data = Float32Array.from({ length: 128 }, (_, i) => Number(i % 4 === (ahead(i) ? 1 : 2)));
    world.setEnvironment({ data, width: 8, height: 4 });
    colors.push(await corner(), await corner({ environmentRotation: 180 }));
    world.setEnvironment(null);
    colors.push(await corner({ background: [1, 1, 0] }));
    return {
      colors,
      short: await refusal(() => world.setEnvironment({ data, width: 8, height: 5 })),
      missing: await refusal(() => silt.load(scene)),
    };
  });
  const expected = [
    [188, 0, 0],
    [255, 0, 0],
    [0, 255, 0],
    [0, 0, 255],
    [255, 255, 0],
  ];
  seen.colors
    .flat()
    .forEach((byte, i) => expect(byte).toBeCloseTo(expected.flat()[i] ?? NaN, -0.7));
  expect(seen.short).toContain("input: an environment needs");
  expect(seen.missing).toContain("sky.hdr");
});

test("a view has the scene's light, and the camera's rate until that is moved", async ({
  page,
}) => {
  const seen = await page.evaluate(async () => {
    const silt = await lib.createSilt();
    const keyframes = [0, 1].map((time) => ({ time, target: [2 * time, 0.5] }));
    const rest = {
      tonemap: "aces",
      bloom: true,
      shutter: 0.5,
      camera: { ease: "linear", keyframes },
    };
    const world = await silt.load(flat({}, rest));
    world.addCollider({ shape: "box", glass: true, shadowCatcher: false });
    return {
      own: world.view(),
      again: world.view(world.view()),
      moved: world.view({ target: [0, 0, 0], tonemap: "reinhard" }),
      wrong: await refusal(() => world.view({ tonemap: "agx" as "none" })),
    };
  });
  expect(seen.own).toMatchObject({ tonemap: "filmic", bloom: 0.5, shutter: 0.5, fps: 60 });
  expect(seen.own.targetRate[0]).toBeCloseTo(2);
  expect(seen.again).toEqual(seen.own);
  expect(seen.moved).toMatchObject({ tonemap: "reinhard", targetRate: [0, 0, 0] });
  expect(seen.wrong).toContain("none, filmic, reinhard");
});

test("liquids, glass, foam, smoke and light give native silt's picture", async ({ page }) => {
  const group = (x: number, radius: number, count: number | undefined, style: object) => {
    const sources = [
      { fill: "sphere", position: [x, 0.25, 0.5], radius: 0.2, count, velocity: [2, 0, 0] },
    ];
    return { solver: "vfx", radius, sources, style };
  };
  const scene = JSON.stringify({
    size: [96, 64],
    floor: true,
    tonemap: "filmic",
    bloom: 0.5,
    shutter: { open: 1, samples: 2 },
    groups: {
      water: group(0.3, 0.02, undefined, { draw: "surface", roughness: 0.2 }),
      foam: group(0.35, 0.01, 200, { draw: "foam" }),
      smoke: group(0.7, 0.06, 30, { lit: true, soft: true, opacity: 0.5 }),
      sparks: group(0.4, 0.01, 20, { blend: "additive", glow: 5 }),
    },
    colliders: [{ shape: "sphere", position: [0.5, 0.7, 0.5], radius: 0.2, glass: true }],
  });
  const path = (name: string) => test.info().outputPath(name);
  writeFileSync(path("scene.json"), scene);
  native("record", path("scene.json"), "-o", path("out"), "--frames", "1", "--backend", "fragment");
  const seen = await page.evaluate(
    async ({ scene, png }) => {
      const world = await (await lib.createSilt({ debug: true })).load(scene);
      const { data } = await world.capture();
      const flat = new OffscreenCanvas(96, 64).getContext("2d");
      flat?.drawImage(await createImageBitmap(new Blob([new Uint8Array(png)])), 0, 0);
      const expected = flat?.getImageData(0, 0, 96, 64).data ?? [];
      return {
        different: data.filter((byte, i) => !(Math.abs(byte - (expected[i] ?? NaN)) <= 4)).length,
        levels: new Set(data).size,
      };
    },
    { scene, png: [...readFileSync(path("out/frame_0000.png"))] },
  );
  expect(seen.different).toBeLessThan((96 * 64) / 50);
  expect(seen.levels).toBeGreaterThan(150);
});
