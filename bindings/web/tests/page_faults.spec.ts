// What the page says when the browser, the GPU or the physics lets it down.
import { readFileSync } from "node:fs";
import { DOTS, DRIFT, expect, test } from "./playground.js";
import { ROOT } from "./support.js";

test("no WebGL 2", async ({ app, page }) => {
  await page.addInitScript(() => (HTMLCanvasElement.prototype.getContext = () => null));
  await page.goto(app.site);
  await expect(page.locator("#veil")).toContainText("silt needs WebGL 2");
  await expect(page.locator("#controls")).toBeHidden();
});

test("no float targets", async ({ app, page }) => {
  await page.addInitScript(() => {
    const { getExtension } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.getExtension = function (name: string) {
      return name === "EXT_color_buffer_float" ? null : getExtension.call(this, name);
    };
  });
  await page.goto(app.site);
  await expect(page.locator("#veil")).toContainText("float textures");
});

test("a lost context comes back with the scene and its sliders", async ({ app, page }) => {
  await app.start(DRIFT);
  await page.getByRole("slider", { name: "restitution" }).press("End");
  await app.button("Play").click();
  const switcher = await app.canvas.evaluateHandle((canvas: HTMLCanvasElement) =>
    canvas.getContext("webgl2")?.getExtension("WEBGL_lose_context"),
  );
  for (let round = 0; round < 2; round++) {
    await switcher.evaluate((extension) => extension?.loseContext());
    await expect(page.locator("#veil")).toContainText("The WebGL context was lost");
    await app.button("Restart").click();
    await switcher.evaluate((extension) => extension?.restoreContext());
    await expect(page.locator("#veil")).toBeHidden();
    await expect(page.getByRole("textbox", { name: "restitution" })).toHaveValue("1");
    await app.settle();
    await app.runs();
    expect((await app.patch()).area).toBeGreaterThan(0.005);
  }
  await expect(app.alert).toHaveCount(0);
});

test("too little memory", async ({ app, page }) => {
  await app.start();
  await page.evaluate(
    () => (WebAssembly.Memory.prototype.grow = () => new ArrayBuffer(-1).byteLength),
  );
  await app.drop({ "big.yaml": DOTS.replace("0.01", "0.0001") });
  await expect(app.alert).toContainText("There is not enough memory for big.yaml");
  await app.step(1);
  await expect(app.count).toHaveText("100");
});

test("a run that blows up stops, says why, and can be restarted", async ({ app, page }) => {
  const glsl = readFileSync(`${ROOT}/solvers/vfx/vfx.glsl`, "utf8");
  await app.start(DRIFT);
  await app.tab("GLSL");
  await app.type(glsl.replaceAll("set_velocity(", "set_velocity(1e30 * "));
  await expect(app.problems).toContainText("Your version is running");
  await app.button("Play").click();
  await expect(app.alert).toContainText(/The simulation blew up.*'dots'/);
  await expect(page.locator("#rate")).toHaveText("stopped");
  await app.button("Revert").click();
  await app.alert.getByRole("button", { name: "Restart" }).click();
  await app.runs(5);
  await expect(app.alert).toHaveCount(0);
});
