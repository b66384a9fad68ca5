// silt and three.js in one context.
import { buildSync } from "esbuild";
import { expect, test } from "./support.js";

const SIZE = 128;
const [script] = buildSync({
  entryPoints: [`${import.meta.dirname}/three_scene.ts`],
  bundle: true,
  format: "esm",
  external: ["silt"],
  write: false,
}).outputFiles;

/** The colour at a point of a picture, from -1 to 1 and with y up. */
function colorAt(picture: string, x: number, y: number) {
  const [column, row] = [x, y].map((part) => Math.round(((1 + part) * SIZE) / 2));
  const pixel = Buffer.from(picture, "base64").subarray(4 * (row * SIZE + column));
  const rgb = [...pixel.subarray(0, 3)];
  const strong = rgb.map((part) => Number(part > 0.7 * Math.max(60, ...rgb))).join("");
  return { "100": "red", "010": "green", "001": "blue", "110": "yellow" }[strong] ?? String(rgb);
}

for (const [surface, draw] of [
  ["plain", "quads"],
  ["antialiased", "quads"],
  ["target", "quads"],
  ["antialiased", "surface"],
]) {
  test(`each hides the other by depth, and three.js is undisturbed: ${draw}, ${surface}`, async ({
    page,
    site,
  }) => {
    const body = `<script type="importmap">{"imports": {"silt": "./silt.js"}}</script>`;
    await page.route(`${site}blank`, (route) => route.fulfill({ body, contentType: "text/html" }));
    await page.route(`${site}scene.js`, (route) =>
      route.fulfill({ body: script.text, contentType: "text/javascript" }),
    );
    await page.goto(`${site}blank`);
    const { before, after, together, samples, error } = await page.evaluate(
      async ([url, ...options]) => (await import(url)).pictures(...options),
      [`${site}scene.js`, surface, draw],
    );

    expect(error).toBe(0);
    expect(samples > 1).toBe(surface === "antialiased");
    expect(colorAt(before, 0.2, 0)).toBe("blue");
    expect(colorAt(together, 0.2, 0), "the ball hides the card behind").toBe("green");
    expect(colorAt(together, -0.2, 0), "the card in front hides the ball").toBe("red");
    expect(colorAt(together, 0, -0.65), "silt draws no background").toBe("blue");
    // The ball is within 5 cm of the yellow card at these points, unless smoothed into a liquid.
    const aside = draw === "surface" ? 0.65 : 0.27;
    expect(colorAt(together, 0, 0.23), "the ball's middle hides a later card").toBe("green");
    expect(colorAt(together, aside, 0.23), "which shows around it").toBe("yellow");
    expect(Object.keys(after).filter((call) => after[call] !== before)).toEqual([]);
  });
}

test("the example pours grains, which follow its camera", async ({ page, site }) => {
  await page.setViewportSize({ width: 400, height: 300 });
  await page.goto(`${site}three/index.html`);
  // How many pixels are bright in a strip between the spout and the knot, where only grains are.
  const grains = () =>
    page.evaluate(async () => {
      await new Promise(requestAnimationFrame);
      const gl = document.querySelector("canvas")?.getContext("webgl2") as WebGL2RenderingContext;
      const strip = new Uint8Array(4 * 60 * 16);
      gl.readPixels(170, 220, 60, 16, gl.RGBA, gl.UNSIGNED_BYTE, strip);
      return strip.filter((byte, i) => i % 4 === 0 && byte > 128).length;
    });
  await expect(page.locator("canvas")).toHaveAttribute("width", "400");
  await expect.poll(grains).toBeGreaterThan(50);

  // Drawn off to one side, the stream leaves the strip only if silt follows the camera.
  await page.mouse.move(100, 150);
  await page.mouse.down({ button: "right" });
  await page.mouse.move(390, 150);
  await page.mouse.up({ button: "right" });
  await expect.poll(grains).toBe(0);
  await expect(page.getByRole("status")).toContainText("Drag to look around");
});
