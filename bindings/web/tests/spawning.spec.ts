// Sub-emitters, and the styles that go with them.
import { openBlank } from "./library.js";
import { expect, test } from "./playground.js";

test("particles have children, which leave trails and tumble", async ({ page, site }) => {
  await openBlank(page, site);
  const ids = await page.evaluate(async () => {
    const silt = await lib.createSilt();
    const points = [0, 1, 2].map((k) => [Math.cos(2 * k), Math.sin(2 * k)]);
    const world = await silt.load({
      dimensions: 2,
      groups: {
        shells: {
          solver: "vfx",
          sources: [{ fill: "box", count: 400, particle_radius: 0.002, lifetime: 0.03 }],
        },
        stars: { solver: "vfx", style: { trail: 0.1, mesh: { points } } },
      },
    });
    const stars = world.group("stars");
    stars.addEmitter({ from: "shells", when: "death", count: 5, speed: 1, budget: 5000 });
    for (let frame = 0; frame < 4; frame++) world.step(0.02);
    world.draw();
    return [...(await stars.read(["id"])).id];
  });
  expect(ids).toEqual(Array.from({ length: 2000 }, (_, id) => id));
});
