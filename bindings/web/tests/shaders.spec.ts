// ANGLE is a stricter judge of GLSL than any native driver. These have it compile and link every
// variant, but skip the draws, at which a driver would spend seconds on each.
import { existsSync, readFileSync, readdirSync } from "node:fs";
import type { Page } from "@playwright/test";
import type { ColliderOptions } from "../src/api.js";
import { BUILD, ROOT, expect, test } from "./library.js";

const SOLVERS = readdirSync(`${BUILD}/web/solvers`).map((file) => file.replace(".wasm", ""));

declare global {
  /** Reductions still run, since the engine chooses variants by their results. */
  function withoutDraws(work: () => void): void;
}

async function watchShaders(page: Page) {
  return page.evaluateHandle(() => {
    const gl = WebGL2RenderingContext.prototype;
    const { shaderSource, attachShader, useProgram } = gl;
    const sources = new Map<WebGLShader, string>();
    const reductions = new Set<WebGLProgram | null>();
    let [skipping, reducing] = [false, false];
    gl.shaderSource = function (shader, source) {
      sources.set(shader, source);
      shaderSource.call(this, shader, source);
    };
    gl.attachShader = function (program, shader) {
      if (sources.get(shader)?.includes("#define SILT_REDUCE")) reductions.add(program);
      attachShader.call(this, program, shader);
    };
    gl.useProgram = function (program) {
      reducing = reductions.has(program);
      useProgram.call(this, program);
    };
    for (const name of ["drawArrays", "drawArraysInstanced", "drawElementsInstanced"] as const) {
      const draw = gl[name] as (...values: number[]) => void;
      gl[name] = function (...values: number[]) {
        if (reducing || !skipping) draw.apply(this, values);
      };
    }
    globalThis.withoutDraws = (work) => {
      skipping = true;
      try {
        work();
      } catch (error) {
        if (!(error instanceof lib.SiltError && error.code === "unstable")) throw error;
      }
      skipping = false;
    };
    const defined = () =>
      [...sources.values()].flatMap((source) =>
        Array.from(source.matchAll(/^#define (\w+)$/gm), ([, name]) => name),
      );
    const someShaderHas = (parts: string[]) =>
      [...sources.values()].some((source) => parts.every((part) => source.includes(part)));
    return { defined: () => [...new Set(defined())], someShaderHas };
  });
}

for (const solver of SOLVERS) {
  test(`every variant of ${solver}'s kernels links`, async ({ page }) => {
    const spy = await watchShaders(page);
    await page.evaluate(async (solver) => {
      const silt = await lib.createSilt({ onWarning: () => undefined });
      const mesh = { positions: [0, 0, 0, 0.1, 0, 0, 0, 0.1, 0] };
      const shapes: ColliderOptions[] = [{ shape: "sphere", radius: 0.1 }, { mesh }];
      const colliders = [null, ...shapes, ...shapes.map((shape) => ({ ...shape, measured: true }))];
      for (const dimensions of [2, 3]) {
        const sources = [{ fill: "box", count: 200, particle_radius: 0.002 }];
        const a = { solver, sources, watch_energy: false };
        const groups =
          solver === "foam" ? { a: { ...a, follows: "b" }, b: { solver: "vfx", sources } } : { a };
        const world = await silt.load({ dimensions, groups });
        const group = world.group("a");
        const compileAll = () => {
          for (const collider of colliders) {
            for (const [force, inlet] of ["00", "01", "10", "11"]) {
              const added = [
                collider && world.addCollider(collider),
                force === "1" && world.addForce({ kind: "wind" }),
                inlet === "1" && group.addEmitter({ shape: "nozzle", radius: 0.05, speed: 1 }),
              ];
              group.compile();
              added.forEach((thing) => thing && thing.remove());
            }
          }
        };
        compileAll();
        group.add({ position: [0.5, 0.5, 0], radius: 0.05 });
        group.addEmitter({ rate: 1e6, particleRadius: 0.002 });
        withoutDraws(() => world.step(1e-5));
        compileAll();
        world.dispose();
      }
    }, solver);
    const features = ["COLLIDERS", "MESHES", "FORCES"];
    if (solver !== "foam") features.push("MEASURED");
    if (["elastic", "pbd"].includes(solver)) features.push("LARGE");
    if (["sph", "dfsph"].includes(solver)) features.push("INLETS");
    expect(await spy.evaluate(({ defined }) => defined())).toEqual(
      expect.arrayContaining(features.map((name) => `SILT_HAS_${name}`)),
    );
  });
}

test("every style links, in 2D and 3D", async ({ page }) => {
  const spy = await watchShaders(page);
  const texture = [...readFileSync(`${ROOT}/examples/logo.png`)];
  await page.evaluate(async (texture) => {
    const silt = await lib.createSilt();
    const styles = [
      { draw: "quads" },
      { draw: "points", color: "speed", opacity: 0.5 },
      { draw: "surface" },
      { blend: "additive", stretch: 0.1, over_life: { color: ["#ffffff"], size: [1, 0] } },
      { texture: "dot.png" },
      { texture: "dot.png", flipbook: [2, 2], trail: 0.1 },
    ];
    for (const dimensions of [2, 3]) {
      const fill = { fill: "box", count: 4, lifetime: 1 };
      const groups = [
        ...styles.map((style) => ({ solver: "vfx", sources: [fill], style })),
        { solver: "sph", sources: [{ ...fill, color: "#ff0000" }], style: { draw: "surface" } },
        { solver: "verlet", sources: [{ generate: "trees", depth: 2, height: 0.5 }] },
        ...[{ texture: "dot.png" }, { opacity: 0.5, color: "speed" }].map((style) => ({
          solver: "cloth",
          radius: 0.05,
          sources: [
            { generate: "sheet", size: 0.3, position: [0.5, 0.5, 0.5].slice(0, dimensions) },
            fill,
            {
              generate: "rope",
              from: [0.1, 0.1, 0.1].slice(0, dimensions),
              to: [0.4, 0.1, 0.1].slice(0, dimensions),
            },
          ],
          style,
        })),
      ];
      const world = await silt.load(
        { dimensions, size: [16, 16], groups: { ...groups } },
        { files: { "dot.png": new Uint8Array(texture) } },
      );
      world.addCollider({ shape: "box", holdout: true });
      withoutDraws(() => world.draw({ shadows: false }));
      world.addCollider({ mesh: { positions: [0, 0, 0, 0.1, 0, 0, 0, 0.1, 0] } });
      withoutDraws(() => {
        world.draw({ floor: dimensions === 3, supersample: 2, transparent: true });
        world.draw({ overlay: true, nearPlane: 0.1, farPlane: 10, supersample: 2 });
        world.pickParticle({ origin: [0, 0, 0], direction: [0, 0, 1] });
      });
    }
  }, texture);
  const traits = ["TEXTURED", "STREAKS", "TRANSLUCENT", "THICKNESS", "COLOR_BY_LIFE"];
  expect(await spy.evaluate(({ defined }) => defined())).toEqual(
    expect.arrayContaining(traits.map((name) => `SILT_${name}`)),
  );
  const overlay = ["resolve.glsl", "#define SILT_DEPTHS 1"];
  expect(await spy.evaluate(({ someShaderHas }, parts) => someShaderHas(parts), overlay)).toBe(
    true,
  );
});

// The native tests reach passes of the engine that no scene here does.
test("every ES shader that `make test` saved compiles", async ({ page }) => {
  const folder = `${BUILD}/tests/shaders`;
  const shaders = (existsSync(folder) ? readdirSync(folder) : [])
    .map((file) => ({ file, text: readFileSync(`${folder}/${file}`, "utf8") }))
    .filter(({ text }) => text.startsWith("#version 300 es"));
  test.skip(shaders.length === 0, "run `make test` first");
  const refused = await page.evaluate((shaders) => {
    const gl = new OffscreenCanvas(1, 1).getContext("webgl2");
    return shaders.flatMap(({ file, text }) => {
      const shader = gl?.createShader(
        file.endsWith(".vert") ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER,
      );
      if (!gl || !shader) throw new Error("there is no WebGL 2");
      gl.shaderSource(shader, text);
      gl.compileShader(shader);
      const compiled = gl.getShaderParameter(shader, gl.COMPILE_STATUS);
      const log = gl.getShaderInfoLog(shader);
      gl.deleteShader(shader);
      return compiled ? [] : [`${file}: ${log}`];
    });
  }, shaders);
  expect(refused).toEqual([]);
});
