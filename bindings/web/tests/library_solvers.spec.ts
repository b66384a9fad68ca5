// Switching solvers, a user's own, and editing their GLSL.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { BUILD, ROOT, expect, native, test } from "./library.js";

test("every native solver is there, or is said to need compute shaders", async ({ page }) => {
  const rows = native("solvers").trim().split("\n");
  const names = rows.map((row) => row.split(" ")[0] ?? "");
  const summaries = await page.evaluate(async (names) => {
    const silt = await lib.createSilt();
    const describe = (name: string) =>
      silt.solver(name).then(
        (solver) => solver.summary,
        (error) => error.message,
      );
    return Promise.all(names.map(describe));
  }, names);
  rows.forEach((row, i) => {
    const built = existsSync(`${BUILD}/web/solvers/${names[i]}.wasm`);
    expect(summaries[i]).toMatch(built ? row.replace(/^\S+ +/, "") : /needs compute shaders/);
  });
});

test("another solver takes over the particles", async ({ page }) => {
  const seen = await page.evaluate(async () => {
    const world = await (await lib.createSilt()).load(flat({ sources: [] }, { gravity: [0, 0] }));
    const group = world.group("a");
    group.add({ position: [0.3, 0.5, 0, 0.5, 0.5, 0], velocity: [1, 0, 0, 0, 0, 0], radius: 0.05 });
    const refused = await refusal(() => group.setSolver("nbody"));
    await group.setSolver("elastic");
    group.setParams({ restitution: 1 });
    world.step(0.2);
    const { velocity } = await group.read(["velocity"]);
    return { refused, solver: group.solver.name, speeds: [velocity[0], velocity[3]] };
  });
  expect(seen.refused).toMatch(/^unsupported: .*compute shaders/);
  expect(seen.solver).toBe("elastic");
  expect(seen.speeds).toEqual([expect.closeTo(0, 4), expect.closeTo(1, 4)]);
});

test("the unchanged template is built with silt-wasm, loaded and edited", async ({ page }) => {
  const folder = test.info().outputPath("my solver");
  cpSync(`${ROOT}/plugins/template`, folder, { recursive: true });
  execFileSync(`${BUILD}/bin/silt-wasm`, { cwd: folder });
  await page.route("**/goo.wasm", (route) =>
    route.fulfill({ body: readFileSync(`${folder}/template.wasm`) }),
  );
  const seen = await page.evaluate(async () => {
    const silt = await lib.createSilt();
    const scene = flat({ solver: "template", params: { drag: 2 } }, { gravity: [0, 0] });
    const unknown = await refusal(() => silt.load(scene));
    await silt.loadSolver("goo.wasm");
    const world = await silt.load(scene);
    const group = world.group("a");
    group.add({ position: [0.1, 0.2, 0], velocity: [1, 0, 0], radius: 0.05 });
    const speeds: number[] = [];
    const step = async () => {
      world.step(0.1);
      speeds.push((await group.read(["velocity"])).velocity[3] ?? NaN);
    };
    const glsl = group.sources["template.glsl"] ?? "";
    await step();
    group.setSource("template.glsl", glsl.replace("-param.drag", "-3.0 * param.drag"));
    await step();
    let locations;
    try {
      group.setSource("template.glsl", glsl.replace("vec(0.0)", "nothing"));
    } catch (error) {
      locations = error instanceof lib.SiltError && error.locations;
    }
    await step();
    group.setSource("template.glsl", null);
    await step();
    const line = glsl.split("\n").findIndex((text) => text.includes("vec(0.0)")) + 1;
    return { unknown, speeds, locations, line };
  });
  expect(seen.unknown).toMatch(/no solver 'template'/);
  expect(seen.speeds).toEqual([0.2, 0.8, 1.4, 1.6].map((t) => expect.closeTo(Math.exp(-t), 3)));
  expect(seen.locations).toContainEqual(
    expect.objectContaining({ file: "template.glsl", line: seen.line }),
  );
});

test("what is not a solver is refused", async ({ page }) => {
  const so = [...readFileSync(`${BUILD}/plugins/template.so`).subarray(0, 64)];
  const refusals = await page.evaluate(async (so) => {
    const silt = await lib.createSilt();
    const whole = new Uint8Array(await (await fetch("solvers/vfx.wasm")).arrayBuffer());
    const sources = [new Uint8Array(so), whole.subarray(0, 2000), "silt.wasm", "none.wasm"];
    const found = [];
    for (const source of sources) found.push(await refusal(() => silt.loadSolver(source)));
    return [...found, await refusal(() => silt.loadSolver(whole))];
  }, so);
  expect(refusals).toEqual([...Array(4).fill(expect.stringMatching(/^solver: /)), "no error"]);
});
