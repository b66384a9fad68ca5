// The gallery, playback, and the frame loop.
import { readdirSync, readFileSync } from "node:fs";
import { DOTS, DRIFT, expect, test } from "./playground.js";
import { BUILD, ROOT } from "./support.js";

test("it plays at once, before any editor or the zip is fetched", async ({ app, page }) => {
  const fetched: string[] = [];
  page.on("request", (request) => fetched.push(request.url()));
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await page.goto(app.site);
  await app.runs();
  await expect(app.count).toHaveText(/^\d,\d{3}$/);
  await expect(page.locator("#rate")).toHaveText(/^[\d.]+ fps$/);
  expect(fetched.filter((url) => /editor|sequence|named_files/.test(url))).toEqual([]);
  expect(fetched.filter((url) => !/^data:/.test(url) && !url.startsWith(app.site))).toEqual([]);
  expect(fetched.filter((url) => url.endsWith("/silt.js"))).toHaveLength(1);
});

test("the gallery has every example, and each one steps", async ({ app, page }) => {
  test.slow();
  const { examples } = JSON.parse(readFileSync(`${BUILD}/web/page/gallery.json`, "utf8"));
  const ids = examples.map(({ id }: { id: string }) => `${id}.yaml`);
  const files = readdirSync(`${ROOT}/examples`).filter((name) => name.endsWith(".yaml"));
  expect(ids).toEqual(expect.arrayContaining(files));
  await page.goto(app.site);
  for (const { id, title } of examples.reverse()) {
    await app.button(title).click();
    await app.shows(title);
    await expect(page.locator("#frame")).toHaveText("0");
    await app.step(1);
    expect(page.url()).toBe(`${app.site}#example=${id}`);
    expect(Number((await app.count.innerText()).replace(",", ""))).toBeLessThan(12_000);
    await expect(page.locator(".notice")).toHaveCount(0);
    await expect(app.button(title).locator("img")).toHaveJSProperty("naturalWidth", 272);
  }
});

test("play, pause, step and restart, by button and by key", async ({ app, page }) => {
  await app.start(DRIFT);
  await expect(app.count).toHaveText("100");
  await expect(page.locator("#rate")).toHaveText("paused"); // for reduced motion
  await app.step(6);
  expect((await app.patch()).x).toBeCloseTo(0.5 + 1 / 16, 1.7);
  await app.button("Play").click();
  await app.runs();
  await app.button("Pause").click();
  await app.button("Restart").click();
  await expect(page.locator("#frame")).toHaveText("0");
  expect((await app.patch()).x).toBeCloseTo(0.5, 2);

  await app.canvas.focus();
  await page.keyboard.press("n");
  await expect(page.locator("#frame")).toHaveText("1");
  await page.keyboard.press("Space");
  await app.runs();
  await page.keyboard.press("Space");
  await page.keyboard.press("r");
  await expect(page.locator("#frame")).toHaveText("0");
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog")).toContainText("Restart, with the tuned parameters");
});

test("it runs no faster than the scene's own time", async ({ app, page }) => {
  await app.start(`${DOTS}fps: 4\n`);
  const began = Date.now();
  await app.button("Play").click();
  await expect.poll(() => app.frame(), { intervals: [20] }).toBeGreaterThanOrEqual(7);
  expect(Date.now() - began).toBeGreaterThan(1400);
  await expect(page.locator("#rate")).toHaveText(/^[1-4]\.\d fps$/);
});

test("slow drawing gets fewer pixels, and a still picture all of them", async ({ app }) => {
  // Every particle covers the picture, 16 times over.
  const heavy = DOTS.replace("radius: 0.01", "radius: 0.4").replace(/min:.*\}/, "count: 30}");
  await app.start(`${heavy}supersample: 4\n`);
  const density = () =>
    app.canvas.evaluate((canvas: HTMLCanvasElement) => canvas.width / canvas.clientWidth);
  await app.button("Play").click();
  await expect.poll(density).toBeLessThan(0.9);
  await app.button("Pause").click();
  await expect.poll(density).toBe(1);
});

test("the footer's links lead somewhere", async ({ app, page, request }) => {
  await page.goto(app.site);
  const links = await page.locator("footer a").all();
  expect(links).toHaveLength(2);
  for (const link of links) {
    await expect(await request.get(app.site + (await link.getAttribute("href")))).toBeOK();
  }
});
