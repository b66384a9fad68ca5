// The parameters, the solver menu, and the two editors.
import { readFileSync } from "node:fs";
import { DOTS, DRIFT, expect, test } from "./playground.js";
import { BUILD, ROOT } from "./support.js";

/** In ten frames, all of these have met the right wall. */
const THROWN = DOTS.replace("0.55]}", "0.55], velocity: [6, 0]}");

test("the controls come from the table of parameters, and act", async ({ app, page }) => {
  await app.start(THROWN);
  const slider = page.getByRole("slider", { name: "density kg/m³" });
  const box = page.getByRole("textbox", { name: "density" });
  await expect(slider).toHaveAccessibleDescription(/Sets the mass/);
  await slider.fill("150"); // three quarters of six decades
  await expect(box).toHaveValue("31600");
  await box.fill("1e12");
  await box.press("Enter");
  await expect(box).toHaveValue("1e+9");
  await box.fill("heavy");
  await box.press("Enter");
  await expect(box).toHaveValue("1e+9");
  await page.getByRole("slider", { name: "substeps" }).press("ArrowRight");
  await expect(page.getByRole("textbox", { name: "substeps" })).toHaveValue("1");
  await expect(page.getByRole("checkbox", { name: "collide" })).not.toBeChecked();

  await page.getByRole("slider", { name: "restitution" }).press("Home");
  await app.step(10);
  expect((await app.patch()).x).toBeGreaterThan(0.98);
  await page.getByRole("combobox", { name: "on hit" }).selectOption("die");
  await app.button("Restart").click();
  await expect(page.locator("#frame")).toHaveText("0");
  await app.step(10);
  await expect(app.count).toHaveText("0");
  await app.button("Reset the parameters").click();
  await expect(box).toHaveValue("1000");
});

test("the solver menu switches in mid-run, and takes a .wasm", async ({ app, page }) => {
  const menu = page.getByRole("combobox", { name: "solver" });
  const choose = async (name: string, buffer: Buffer) => {
    const chooser = page.waitForEvent("filechooser");
    await menu.focus();
    await menu.press("End");
    await (await chooser).setFiles({ name, mimeType: "application/wasm", buffer });
  };
  await app.start(DRIFT);
  await app.step(2);
  await menu.selectOption("pbd");
  await expect(page.getByRole("slider", { name: "static friction" })).toBeVisible();
  await choose("junk.wasm", Buffer.from("not a solver"));
  await expect(app.alert).toContainText("junk.wasm");
  await expect(menu).toHaveValue("pbd");
  await choose("mine.wasm", readFileSync(`${BUILD}/web/solvers/boids.wasm`));
  await expect(menu).toHaveValue("boids");
  await app.step(1);
  await expect(page.locator("#frame")).toHaveText("3");
  await expect(app.count).toHaveText("100");
});

test("a scene's error shows at its line while the last good one runs", async ({ app, page }) => {
  await app.start();
  await page.getByRole("textbox", { name: "friction" }).fill("0,7");
  await page.getByRole("textbox", { name: "restitution" }).fill("0.9");
  await app.tab("Scene");
  await app.button("Play").click();
  await app.type(DOTS.replace("radius", "radios"));
  await expect(app.problems).toContainText("test.yaml:8: groups.dots.radios: unknown key");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("radios: 0.01");
  await app.runs();
  await expect(app.count).toHaveText("100");

  await app.type(
    DOTS.replace("max: [0.9,", "max: [1.7,").replace("vfx", "vfx\n    params: {friction: 3}"),
  );
  await expect(page.locator(".cm-lintRange-warning")).toContainText("fill: box");
  await expect(page.locator(".cm-lintRange-error")).toHaveCount(0);
  await expect(app.count).toHaveText("500");

  await app.type(DOTS.replace("0.01", "0.0002").replace("vfx", "vfx\n    params: {friction: 3}"));
  await expect(app.problems).toContainText("Press Run");
  await expect(app.count).toHaveText("500");

  await page.keyboard.press("Escape");
  await page.keyboard.press("Tab");
  await expect(app.problems.getByRole("button")).toBeFocused();
  await app.tab("Parameters");
  await expect(page.getByRole("textbox", { name: "restitution" })).toHaveValue("0.9");
  await expect(page.getByRole("textbox", { name: "friction" })).toHaveValue("3");
});

test("an edited example is kept when another is chosen, and on a reload", async ({ app, page }) => {
  await page.goto(`${app.site}#example=sparks`);
  await app.shows("Sparks");
  await app.tab("Scene");
  await expect(app.code).toContainText("rate: 3500");
  await app.type("fps: 7");
  await expect(app.button("Sparks, edited")).toContainText("fps: 7");
  await app.type(DOTS);
  await expect(app.button("Sparks, edited")).toContainText("dots:");
  await expect(app.count).toHaveText("100");
  await app.button("Sparks").click();
  await expect(app.code).toContainText("rate: 3500");
  await page.reload();
  await app.shows("Sparks");
  await app.button("Sparks, edited").click();
  await expect(app.count).toHaveText("100");
  await app.tab("Scene");
  const saving = page.waitForEvent("download");
  await app.button("Save").click();
  expect(readFileSync(await (await saving).path(), "utf8")).toBe(DOTS);
});

test("edited GLSL runs, and its error shows at its line", async ({ app, page }) => {
  const glsl = readFileSync(`${ROOT}/solvers/vfx/vfx.glsl`, "utf8");
  const line = glsl.slice(0, glsl.indexOf("set_position(")).split("\n").length;
  const shifted = (by: string) => glsl.replaceAll("set_position(", `set_position(${by} + `);
  await app.start();
  await app.tab("GLSL");
  await app.type(shifted("vec(0.02)"));
  await expect(app.problems).toContainText("Your version is running");
  await app.step(4);
  const moved = await app.patch();
  expect(moved.x).toBeGreaterThan(0.54);

  await app.type(shifted("nonsense"));
  await app.problems.getByRole("button", { name: `vfx.glsl:${line}:` }).click();
  await expect(page.locator(".cm-activeLine:visible .cm-lintRange-error")).toContainText(
    "nonsense",
  );
  await app.step(4);
  const further = await app.patch();
  expect(further.x).toBeGreaterThan(moved.x + 0.04);

  await app.button("Revert").click();
  await expect(app.problems).toContainText("Edits take effect as you type");
  await app.step(2);
  expect((await app.patch()).x).toBeCloseTo(further.x);
});
