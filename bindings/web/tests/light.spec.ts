// Exposure, environments and motion blur in the library.
import { expect, test } from "./library.js";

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
