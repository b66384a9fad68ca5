// The camera and the tool, by mouse, keys and touch.
import { DOTS, expect, type Playground, SOLID, test } from "./playground.js";

async function drag(app: Playground, from: number[], to: number[], button?: "right") {
  await app.hover(from[0], from[1]);
  await app.page.mouse.down({ button });
  await app.hover(to[0], to[1]);
  await app.page.mouse.up({ button });
}

test("in 2D the mouse pans, zooms about the cursor, pulls and pushes", async ({ app, page }) => {
  await app.start();
  const home = await app.patch();
  await drag(app, [0.5, 0.5], [0.3, 0.6], "right");
  expect(await app.patch()).toMatchObject({ x: expect.closeTo(0.3), y: expect.closeTo(0.6) });
  await page.mouse.wheel(0, -400);
  await expect.poll(async () => (await app.patch()).area).toBeGreaterThan(2 * home.area);
  expect((await app.patch()).x).toBeCloseTo(0.3);
  await app.button("Reset the camera").click();
  expect(await app.patch()).toEqual(home);

  await app.button("Play").click();
  await app.hover(0.5, 0.5);
  await page.mouse.down();
  await expect(page.locator("#ring")).toBeVisible();
  await app.runs(10);
  await app.hover(0.6, 0.5);
  await expect.poll(async () => (await app.patch()).x).toBeGreaterThan(0.57);
  await app.page.mouse.up();

  await app.button("Restart").click();
  await app.hover(0.58, 0.5);
  await page.keyboard.down("Shift");
  await page.mouse.down();
  await page.keyboard.up("Shift");
  await page.keyboard.press("Space");
  await app.page.keyboard.press("r"); // in mid-drag
  await page.mouse.up();
  await page.keyboard.down("Shift");
  await page.mouse.down();
  for (let frame = 1; frame <= 8; frame++) {
    await page.keyboard.press("n");
    await expect(page.locator("#frame")).toHaveText(String(frame));
  }
  expect((await app.patch()).x).toBeLessThan(0.49);
  await expect(app.alert).toHaveCount(0);
});

test("in 3D it drags a collider, pulls particles, and orbits on nothing", async ({ app, page }) => {
  await app.start(SOLID);
  const ball = await app.patch("green");
  await drag(app, [ball.x, ball.y], [ball.x, 0.25]);
  expect((await app.patch("green")).y).toBeCloseTo(0.25, 1);
  expect((await app.patch()).y).toBeCloseTo(0.5, 1);

  await app.button("Play").click();
  await drag(app, [ball.x, 0.25], [ball.x, 0.7]);
  await expect.poll(async () => (await app.patch("green")).y).toBeCloseTo(0.7, 1);
  await app.hover(0.5, 0.5);
  await page.mouse.down();
  await app.hover(0.5, 0.4);
  await expect.poll(async () => (await app.patch()).y).toBeLessThan(0.44);
  await page.mouse.up();

  await app.button("Pause").click();
  await app.button("Restart").click();
  await drag(app, [0.05, 0.9], [0.7, 0.9]);
  expect((await app.patch("green")).x).toBeLessThan(0.4);
});

test("the keyboard alone reaches the camera and the tool", async ({ app, page }) => {
  await app.start(SOLID);
  const home = await app.patch("green");
  await app.button("Help").focus();
  await page.keyboard.press("Tab");
  await expect(app.canvas).toBeFocused();
  await expect(page.locator("#stage")).toHaveCSS("outline-style", "solid");
  for (let press = 0; press < 8; press++) await page.keyboard.press("ArrowRight");
  expect((await app.patch("green")).x).toBeLessThan(home.x - 0.03);
  await page.keyboard.press("f");
  await page.keyboard.press("+");
  expect((await app.patch("green")).area).toBeGreaterThan(1.15 * home.area);

  await page.keyboard.press("2");
  await expect(page.getByRole("radio", { name: "Push" })).toBeChecked();
  await page.keyboard.press("1");
  await page.keyboard.press("Space");
  await page.keyboard.down("Enter");
  for (let press = 0; press < 3; press++) await page.keyboard.press("ArrowUp");
  await expect.poll(async () => (await app.patch()).y).toBeLessThan(0.44);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });

  test("it fits, and fingers pull, pan and pinch", async ({ app, page }) => {
    const device = await page.context().newCDPSession(page);
    const touch = async (type: "touchStart" | "touchMove" | "touchEnd", ...places: number[][]) => {
      const touchPoints = await Promise.all(places.map(([x, y]) => app.at(x, y)));
      await device.send("Input.dispatchTouchEvent", { type, touchPoints });
    };
    await app.start(DOTS);
    for (const tab of ["GLSL", "Scene", "Parameters"] as const) {
      await app.tab(tab);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
    }
    for (const control of await page.locator("header button, #controls :is(button, input)").all()) {
      const box = await control.boundingBox();
      expect(Math.min(box?.width ?? 0, box?.height ?? 0)).toBeGreaterThanOrEqual(40);
    }
    await page.getByRole("slider", { name: "substeps" }).scrollIntoViewIfNeeded();
    await expect(app.canvas).toBeInViewport({ ratio: 1 });
    await page.evaluate(() => scrollTo(0, 0));

    const home = await app.patch();
    await touch("touchStart", [0.4, 0.5], [0.6, 0.5]);
    await touch("touchMove", [0.3, 0.3], [0.7, 0.3]);
    await touch("touchEnd");
    const near = await app.patch();
    expect(near.area / home.area).toBeGreaterThan(3);
    expect(near.y).toBeCloseTo(0.3, 1);

    await app.button("Reset the camera").tap();
    await page.getByRole("radio", { name: "Look" }).tap();
    await touch("touchStart", [0.5, 0.5]);
    await touch("touchMove", [0.5, 0.7]);
    await touch("touchEnd");
    expect((await app.patch()).y).toBeCloseTo(0.7, 1);

    await page.getByRole("radio", { name: "Pull" }).tap();
    await app.button("Play").tap();
    await touch("touchStart", [0.5, 0.7]);
    await touch("touchMove", [0.6, 0.7]);
    await expect.poll(async () => (await app.patch()).x).toBeGreaterThan(0.57);
  });
});
