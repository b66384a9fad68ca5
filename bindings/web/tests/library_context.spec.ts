// Contexts that are missing, lost, full, or the page's own.
import { expect, test } from "./library.js";

test("no WebGL 2, and no float targets, are said plainly", async ({ page }) => {
  const refusals = await page.evaluate(async () => {
    const canvas = document.createElement("canvas");
    const old = canvas.getContext("webgl") as unknown as WebGL2RenderingContext;
    const found = [
      await refusal(() => lib.createSilt({ canvas })),
      await refusal(() => lib.createSilt({ gl: old })),
    ];
    WebGL2RenderingContext.prototype.getExtension = () => null;
    return [...found, await refusal(() => lib.createSilt())];
  });
  expect(refusals).toEqual(
    [/needs WebGL 2/, /needs WebGL 2/, /float textures/].map((words) =>
      expect.stringMatching(words),
    ),
  );
});

test("the device's limits are the context's", async ({ page }) => {
  const [particles, rows] = await page.evaluate(async () => {
    const { info, gl } = await lib.createSilt();
    return [info.maxParticles, gl.getParameter(gl.MAX_TEXTURE_SIZE)];
  });
  expect(particles).toBe(1024 * rows);
});

test("after a lost context is restored, scenes load and run again", async ({ page }) => {
  const seen = await page.evaluate(async () => {
    const [lost, restored] = [Promise.withResolvers<Error>(), Promise.withResolvers<undefined>()];
    const silt = await lib.createSilt({
      onContextLost: lost.resolve,
      onContextRestored: () => restored.resolve(undefined),
    });
    const world = await silt.load(flat());
    world.step(0.1);
    const checkpoint = world.save();
    const reading = refusal(() => world.group("a").read(["id"]));
    const loser = silt.gl.getExtension("WEBGL_lose_context");
    loser?.loseContext();
    const refusals = [
      await refusal(() => world.step()),
      await reading,
      await refusal(() => silt.load(flat())),
      `device: ${(await lost.promise).message}`,
    ];
    await new Promise((resume) => setTimeout(resume));
    loser?.restoreContext();
    await restored.promise;
    const next = await silt.load(flat());
    next.restore(checkpoint);
    next.step(0.1);
    return { refusals, speed: next.group("a").stats().maxSpeed };
  });
  expect(seen.refusals).toEqual(Array(4).fill(expect.stringMatching(/^device: .*lost the WebGL/)));
  expect(seen.speed).toBeCloseTo(1.962, 4);
});

test("too little memory, of either kind, is said plainly", async ({ page }) => {
  const seen = await page.evaluate(async () => {
    const silt = await lib.createSilt();
    const crowd = (count: number) => flat({ radius: 1e-4, sources: [{ fill: "box", count }] });
    const { grow } = WebAssembly.Memory.prototype;
    WebAssembly.Memory.prototype.grow = () => {
      throw new RangeError("Maximum memory size exceeded");
    };
    const host = await refusal(() => silt.load(crowd(2_000_000)));
    WebAssembly.Memory.prototype.grow = grow;

    const { gl } = silt;
    const { getError, texImage2D } = gl;
    gl.texImage2D = () => {
      gl.getError = () => ((gl.getError = getError), gl.OUT_OF_MEMORY);
    };
    const device = await refusal(() => silt.load(crowd(5000)));
    gl.texImage2D = texImage2D;
    return { host, device, count: (await silt.load(crowd(5000))).group("a").stats().count };
  });
  expect(seen.host).toMatch(/^memory: .*out of memory/);
  expect(seen.device).toMatch(/^memory: .*memory/);
  expect(seen.count).toBe(5000);
});

test("the state of the page's context neither changes nor matters", async ({ page }) => {
  const seen = await page.evaluate(async () => {
    const gl = new OffscreenCanvas(64, 64).getContext("webgl2") as WebGL2RenderingContext;
    for (const name of ["BLEND", "CULL_FACE", "SCISSOR_TEST", "RASTERIZER_DISCARD"] as const) {
      gl.enable(gl[name]);
    }
    gl.scissor(0, 0, 1, 1);
    gl.viewport(1, 2, 3, 4);
    gl.colorMask(false, true, false, false);
    gl.blendFunc(gl.ZERO, gl.SRC_COLOR);
    gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, true);
    gl.pixelStorei(gl.PACK_ROW_LENGTH, 7);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.bindSampler(0, gl.createSampler());
    gl.activeTexture(gl.TEXTURE3);
    gl.bindVertexArray(gl.createVertexArray());
    gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, gl.createBuffer());
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());

    // Every constant is tried, and those that name no state give null.
    const constants = Object.entries(WebGL2RenderingContext).filter(([name]) =>
      /^[A-Z]/.test(name),
    );
    const state = () => {
      const values = constants.map(([, value]) => gl.getParameter(value));
      while (gl.getError());
      return values.map((value) => (value?.length === undefined ? value : String(value)));
    };
    const before = state();
    const world = await (await lib.createSilt({ gl })).load(flat({ style: { color: "#ff0000" } }));
    world.step(0.01);
    world.draw();
    const ball = pixel(await world.capture(), 0.5, 0.5);
    const { velocity } = await world.group("a").read(["velocity"]);
    const error = gl.getError();
    const after = state();
    const changed = constants.filter((_, i) => before[i] !== after[i]).map(([name]) => name);
    return { changed, error, ball, velocity: velocity[1], known: before.filter(Boolean).length };
  });
  expect(seen.known).toBeGreaterThan(50);
  expect(seen).toMatchObject({ changed: [], error: 0, velocity: expect.closeTo(-0.0981, 5) });
  expect(seen.ball[0]).toBeGreaterThan(150);
});
