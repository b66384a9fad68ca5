// Links: what they carry, and what they cannot.
import { readFileSync } from "node:fs";
import { inflateSync } from "node:zlib";
import { DOTS, expect, fragment, test } from "./playground.js";
import { ROOT } from "./support.js";

test("a link carries the scene and its sliders, and no GLSL", async ({ app, page, context }) => {
  const text = `# Grüße\n${DOTS}`;
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await app.start(text);
  await app.tab("GLSL");
  await app.type(`// secret\n${readFileSync(`${ROOT}/solvers/vfx/vfx.glsl`, "utf8")}`);
  await expect(app.problems).toContainText("Your version is running");
  await app.tab("Parameters");
  await page.getByRole("slider", { name: "restitution" }).press("End");
  await app.button("Link").click();
  await app.button("Copy").click();
  await expect(page.getByRole("dialog")).toContainText("Copied");
  const url = await page.evaluate(() => navigator.clipboard.readText());
  const held = JSON.parse(inflateSync(Buffer.from(url.split("=")[1], "base64url")).toString());
  const tuning = [["dots", { solver: "vfx", params: { restitution: 1 } }]];
  expect(held).toEqual({ title: "test.yaml", text, tuning });

  await page.goto("about:blank");
  await page.goto(url);
  await expect(app.count).toHaveText("100");
  await expect(page.locator("#about")).toHaveText("Grüße");
  await expect(page.getByRole("textbox", { name: "restitution" })).toHaveValue("1");
  expect(page.url()).toBe(url);
});

test("a damaged or oversized link gets a plain message", async ({ app, page }) => {
  const good = fragment(DOTS);
  await page.goto(app.site + good.slice(0, -9));
  await expect(app.alert).toContainText("damaged or cut short");
  await expect(app.title).toHaveText("Shock wave");
  const bad = [
    [fragment(`#${" ".repeat(30e6)}`), "up to 256 KB"],
    ["#scene=%%%", "damaged"],
    [fragment(DOTS.replace("0.01", "0.0001")), "lift this page's limit"],
    [fragment(DOTS, { tuning: { dots: 1 } }), "damaged"],
    ["#example=nothing", "no example called 'nothing'"],
  ];
  for (const [hash, message] of bad) {
    await page.goto(app.site + hash);
    await expect(app.alert).toContainText(message);
    await expect(app.title).toHaveText("Shock wave");
  }
  await page.goto(app.site + good);
  await expect(app.count).toHaveText("100");
});

test("a link has nothing fetched, and its text stays text", async ({ app, page }) => {
  const bait = `${app.site}bait`;
  const fetched: string[] = [];
  page.on("request", (request) => fetched.push(request.url()));
  const tag = "<img src=bait>";
  const marked = `# ${tag}\n${DOTS}`;
  await page.goto(app.site + fragment(marked, { title: tag }));
  await app.shows(tag);
  await expect(page.locator("#about")).toHaveText(tag);
  const attempts = [
    [fragment(DOTS.replace("vfx", `${bait}.wasm`)), "did not load"],
    [fragment(DOTS.replace(/\{fill.*/, `{file: "${bait}.csv"}`)), "needs bait.csv"],
    [fragment(DOTS, { tuning: [["dots", { solver: "../bait", params: {} }]] }), "damaged"],
    [fragment(`${DOTS}"${tag}": 1\n`), tag],
  ];
  for (const [hash, message] of attempts) {
    await page.goto(app.site + hash);
    await expect(app.alert).toContainText(message);
  }
  expect(fetched.filter((url) => url.includes("bait"))).toEqual([]);
});

test("a link's emitters are held to its limit too", async ({ app, page }) => {
  await page.goto(app.site + fragment(DOTS.replace(/\{fill.*/, "{emit: point, rate: 7000000}")));
  await app.shows("Sent");
  await app.button("Play").click();
  await expect(app.alert).toContainText("may have 200,000 particles");
});
