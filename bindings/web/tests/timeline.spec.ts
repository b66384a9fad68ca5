// Timelines and periods, in the library and on the page.
import { openBlank } from "./library.js";
import { DRIFT, expect, test } from "./playground.js";

test("a world repeats with its period, and a timeline brings its bits back", async ({
  page,
  site,
}) => {
  await openBlank(page, site);
  const seen = await page.evaluate(async () => {
    const silt = await lib.createSilt();
    const sources = [{ emit: "point", position: [0.5, 0.5], rate: 200, speed: 1, lifetime: 0.1 }];
    const forces = [{ type: "turbulence", strength: 9, size: 0.1 }];
    const world = await silt.load({
      dimensions: 2,
      groups: { a: { solver: "vfx", sources } },
      forces,
    });
    const never = await refusal(() => world.repeatsFrom());
    world.setPeriod(0.2);
    const from = world.repeatsFrom();
    const timeline = world.createTimeline(0.02);
    const places: string[] = [];
    for (const frame of [9, 21, 22, 9, 22]) {
      timeline.seek(frame);
      places.push((await world.group("a").read(["position"])).position.join());
    }
    const { info } = timeline;
    const bad = await refusal(() => timeline.seek(-1));
    world.restart();
    return { never, from, places, info, bad, ended: await refusal(() => timeline.step()) };
  });
  const [nine, lapLater, next] = seen.places;
  expect(seen.never).toBe("unsupported: the world has no period");
  expect(seen.from).toBeCloseTo(0.1);
  expect(next).not.toBe(nine);
  expect([lapLater, ...seen.places.slice(3)]).toEqual([nine, nine, next]);
  expect(seen.info).toMatchObject({ first: 0, reached: 22, budget: 20971 });
  expect(seen.info.bytes).toBeGreaterThan(0);
  expect(seen.info.bytes).toBeLessThanOrEqual(20971);
  expect(seen.bad).toMatch(/^input: 'frame'/);
  expect(seen.ended).toBe("input: this timeline was disposed");
});

test("the page's timeline goes back and on, and an edit forgets what followed", async ({
  app,
  page,
}) => {
  await app.start(DRIFT);
  const bar = page.getByRole("slider", { name: "Timeline" });
  const frame = page.locator("#frame");
  const lit = () => bar.evaluate(({ style }) => parseFloat(style.getPropertyValue("--reached")));
  const goTo = async (wanted: number) => {
    await bar.fill(String(wanted));
    await expect(frame).toHaveText(String(wanted));
    return app.patch();
  };
  await app.step(3);
  const early = await app.patch();
  const late = await goTo(60); // after a bounce
  expect(await goTo(3)).toEqual(early);
  expect(await goTo(60)).toEqual(late);

  await goTo(10);
  expect(await lit()).toBeCloseTo((100 * 60) / 119);
  await page.getByRole("slider", { name: "restitution" }).press("End");
  await expect.poll(lit).toBeCloseTo((100 * 10) / 119);
  const edited = await goTo(60);
  expect(edited.x).toBeLessThan(late.x - 0.02);

  const box = (await bar.boundingBox()) ?? { x: 0, y: 0, width: 0, height: 0 };
  await page.mouse.move(box.x + box.width / 2, box.y + box.height / 2);
  await page.mouse.down();
  await page.mouse.move(box.x - 5, box.y, { steps: 4 });
  await page.mouse.up();
  await expect(frame).toHaveText("0");
  expect(await goTo(60)).toEqual(edited);
  await page.keyboard.press("n");
  await expect(bar).toHaveValue("61");
  await page.keyboard.press("r");
  await expect(bar).toHaveValue("0");
  await expect(page.locator(".notice")).toHaveCount(0);
});
