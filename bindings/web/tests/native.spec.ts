// The browser against the native command: first frames, and checkpoints both ways.
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { BUILD, ROOT, expect, native, test } from "./library.js";

const SOLVERS = readdirSync(`${BUILD}/web/solvers`).map((file) => file.replace(".wasm", ""));

/** A block that is thrown at a ball and a wall, or a tree or a sheet in the wind. */
function sceneFor(solver: string) {
  const block = { fill: "box", min: [0, 0, 0], max: [0.12, 0.12, 0.12], velocity: [1, -0.5, 0] };
  const tree = { generate: "trees", depth: 5, height: 0.2, position: [0.15, 0, 0.1] };
  const sheet = { generate: "sheet", size: 0.16, position: [0.16, 0.105, 0.1] };
  const a = { solver, sources: [{ verlet: tree, cloth: sheet }[solver] ?? block] };
  // It makes none of its own, whose number could differ by rounding.
  const foam = { ...a, follows: "water", params: { amount: 0 } };
  const water = { solver: "sph", sources: [{ fill: "box", max: [0.4, 0.3, 0.2] }] };
  return JSON.stringify({
    domain: { max: [0.4, 0.4, 0.2] },
    groups: solver === "foam" ? { a: foam, water } : { a },
    colliders: [{ shape: "sphere", position: [0.18, 0.05, 0.07], radius: 0.04 }],
    forces: { air: { type: "wind", velocity: [2, 0, 0] } },
  });
}

/** Light grains in water, which their solver couples to as a peer. */
const IMMERSED = JSON.stringify({
  domain: { max: [0.2, 0.3, 0.12] },
  groups: {
    a: {
      solver: "pbd",
      radius: 0.005,
      touches: [{ group: "water", immersed: true }],
      sources: [{ fill: "box", min: [0.05, 0.03, 0.03], max: [0.15, 0.09, 0.09], count: 12 }],
    },
    water: { solver: "sph", sources: [{ fill: "box", max: [0.2, 0.14, 0.12] }] },
  },
});
/** Enough particles that their lists of neighbours are kept from step to step. */
const POOL = JSON.stringify({
  dimensions: 2,
  groups: { a: { solver: "sph", radius: 0.005, sources: [{ fill: "box", max: [0.9, 0.25] }] } },
});
const SCENES = [
  ...SOLVERS.map((solver) => [solver, sceneFor(solver)]),
  ["a peer", IMMERSED],
  ["a pool", POOL],
];

/** These columns of an export, row by row. */
function exported(file: string, names: string[], group = "a") {
  const [head = [], ...rows] = readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  return rows
    .filter((row) => head[0] !== "group" || row[0] === group)
    .flatMap((row) => names.map((name) => Math.fround(Number(row[head.indexOf(name)]))));
}

function worst(a: number[], b: number[]) {
  expect(a.length).toBe(b.length);
  return Math.max(...a.map((value, i) => Math.abs(value - (b[i] ?? NaN))));
}

for (const [name, scene] of SCENES) {
  test(`${name} matches native silt, and each opens the other's checkpoint`, async ({ page }) => {
    const path = (name: string) => test.info().outputPath(name);
    const run = (...words: string[]) =>
      native("run", path("scene.json"), "--backend", "fragment", "--quiet", ...words);
    const places = (name: string) => exported(path(name), ["x", "y", "z"]);
    writeFileSync(path("scene.json"), scene);
    run("--frames", "4", "--export", path("p%d.csv"), "--checkpoint", path("native.silt"));

    const seen = await page.evaluate(
      async ({ scene, checkpoint }) => {
        const world = await (await lib.createSilt({ debug: true })).load(scene);
        const places = async () => [...(await world.group("a").read(["position"])).position];
        const start = await places();
        for (let i = 0; i < 3; i++) world.step();
        const [stepped, saved] = [await places(), [...world.save()]];
        world.restart();
        world.restore(new Uint8Array(checkpoint));
        return { start, stepped, saved, restored: await places(), frame: world.frame };
      },
      { scene, checkpoint: [...readFileSync(path("native.silt"))] },
    );
    expect(worst(seen.start, places("p0.csv"))).toBeLessThan(1e-7);
    expect(worst(seen.start, seen.stepped)).toBeGreaterThan(1e-3);
    expect(worst(seen.stepped, places("p3.csv"))).toBeLessThan(1e-4); // a hundredth of a radius
    expect([seen.frame, seen.restored]).toEqual([3, places("p3.csv")]);

    writeFileSync(path("web.silt"), new Uint8Array(seen.saved));
    run("--resume", path("web.silt"), "--frames", "3:4", "--export", path("q%d.csv"));
    expect(places("q3.csv")).toEqual(seen.stepped);
  });
}

test("the released checkpoint opens whole, and a damaged one changes nothing", async ({ page }) => {
  const released = (name: string) => `${ROOT}/tests/released/${name}`;
  const seen = await page.evaluate(
    async ({ scene, csv, checkpoint }) => {
      const silt = await lib.createSilt({ onWarning: () => undefined });
      const world = await silt.load(scene, { files: { "particles.csv": csv } });
      const bytes = new Uint8Array(checkpoint);
      const cut = await refusal(() => world.restore(bytes.subarray(0, 500)));
      const frame = world.frame;
      world.restore(bytes);
      const groups: [string, number[]][] = [];
      for (const group of world.groups) {
        groups.push([group.name, [...(await group.read(["velocity"])).velocity]]);
      }
      return { cut, frames: [frame, world.frame], groups };
    },
    {
      scene: readFileSync(released("scene.yaml"), "utf8"),
      csv: readFileSync(released("particles.csv"), "utf8"),
      checkpoint: [...readFileSync(released("frame_5.silt"))],
    },
  );
  expect(seen.cut).toMatch(/^input: cannot resume from these bytes/);
  expect(seen.frames).toEqual([0, 5]);
  expect(seen.groups).toHaveLength(5);
  for (const [name, velocity] of seen.groups) {
    expect(velocity).toEqual(exported(released("frame_5.csv"), ["vx", "vy", "vz"], name));
  }
});
