// Scenes, particles, scenery and pictures, through the library.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { BUILD, expect, test } from "./library.js";

const near = (values: number[], digits = 4) => values.map((value) => expect.closeTo(value, digits));

test("a ball falls as Galileo says, and starts again", async ({ page }) => {
  const seen = await page.evaluate(async () => {
    const world = await (await lib.createSilt({ debug: true })).load(flat());
    const ball = async () => {
      const { position, velocity } = await world.group("a").read(["position", "velocity"]);
      return [world.frame, world.time, ...position, ...velocity];
    };
    for (let i = 0; i < 4; i++) world.step(0.05);
    const fallen = await ball();
    world.restart();
    return { fallen, again: await ball() };
  });
  expect(seen.fallen).toEqual(near([4, 0.2, 0.5, 0.5 - (9.81 * 0.04) / 2, 0, 0, -1.962, 0]));
  expect(seen.again).toEqual(near([0, 0, 0.5, 0.5, 0, 0, 0, 0]));
});

test("probes read a point, a line and a box", async ({ page }) => {
  const seen = await page.evaluate(async () => {
    const sources = [{ fill: "box", max: [1, 0.3], velocity: [2, 0] }];
    const probes = { gauge: { type: "height", position: [0.4, 0] } };
    const silt = await lib.createSilt({ debug: true });
    const world = await silt.load(flat({ radius: 0.025, mass: 2, sources }, { probes }));
    const bin = world.addProbe({ kind: "box", max: [0.5, 1] });
    world.addProbe({ name: "wet", field: "velocity", position: [0.5, 0.1] });
    world.addProbe({ name: "dry", field: "speed", position: [0.5, 0.9] });
    const readings = world.probes.map((probe) => [probe.name, probe.read()]);
    bin.remove();
    world.restart();
    return {
      readings,
      again: world.probe("gauge").read(),
      refusals: [
        await refusal(() => bin.read()),
        await refusal(() => world.probe("wet")),
        await refusal(() => world.addProbe({ field: "heat" })),
      ],
    };
  });
  const level = { height: expect.closeTo(0.3, 5), depth: expect.closeTo(0.3, 5) };
  expect(seen.readings).toEqual([
    ["gauge", level],
    ["probe_2", { count: 60, mass: 120 }],
    ["wet", { vx: expect.closeTo(2, 5), vy: 0, vz: 0 }],
    ["dry", { speed: NaN }],
  ]);
  expect(seen.again).toEqual(level);
  expect(seen.refusals).toEqual(
    [/was removed/, /no probe 'wet'/, /no field 'heat'/].map((words) =>
      expect.stringMatching(words),
    ),
  );
});

test("particles are added, read in order of id, and removed", async ({ page }) => {
  const seen = await page.evaluate(async () => {
    const world = await (await lib.createSilt()).load(flat({ sources: [] }, { gravity: [0, 0] }));
    const group = world.group("a");
    const position = new Float32Array([0.2, 0.2, 0, 0.4, 0.5, 0, 0.6, 0.8, 0]);
    group.add({ position, velocity: [1, 0, 0], radius: 0.01, mass: [1, 2, 3] });
    world.step(0.1);
    group.remove([1]);
    const read = await group.read(["id", "position", "mass"]);
    return {
      types: [read.id.constructor.name, read.position.constructor.name],
      rows: [...read.id, ...read.position, ...read.mass],
      momentum: group.stats().momentum,
      refusals: [
        await refusal(() => group.add({ position: [1, 2], radius: 1 })),
        await refusal(() => group.add({ position, radius: [1, 2] })),
        await refusal(() => group.add({ position: [NaN, 0, 0], radius: 0.1 })),
        await refusal(() => group.read(["spin"])),
        await refusal(() => world.group("b")),
        await refusal(() => world.step(-1)),
      ],
      count: group.stats().count,
    };
  });
  expect(seen.types).toEqual(["Uint32Array", "Float32Array"]);
  expect(seen.rows).toEqual(near([0, 2, 0.3, 0.2, 0, 0.7, 0.8, 0, 1, 3]));
  expect(seen.momentum).toEqual(near([4, 0, 0]));
  expect(seen.refusals).toEqual(
    [
      /three numbers/,
      /'radius' has 2/,
      /position/,
      /no field 'spin'/,
      /no group 'b'/,
      /^input/,
    ].map((words) => expect.stringMatching(words)),
  );
  expect(seen.count).toBe(2);
});

test("parameters are set all together or not at all", async ({ page }) => {
  const seen = await page.evaluate(async () => {
    const world = await (await lib.createSilt()).load(flat({}, { gravity: [0, 0] }));
    const group = world.group("a");
    group.setParams({ restitution: 0.25, friction: 0 });
    const refused = await refusal(() => group.setParams({ friction: 0.5, restitution: 7 }));
    group.add({ position: [0.2, 0.1, 0], velocity: [0, -2, 0], radius: 0.05 });
    world.step(0.1);
    return {
      refused,
      params: group.params,
      velocity: (await group.read(["velocity"])).velocity[4],
    };
  });
  expect(seen.refused).toMatch(/^input: .*restitution/);
  expect(seen.params).toMatchObject({ restitution: 0.25, friction: 0 });
  expect(seen.velocity).toBeCloseTo(0.5, 4);
});

test("a moved collider pushes, and a moved emitter lays a trail", async ({ page }) => {
  const seen = await page.evaluate(async () => {
    const colliders = { paddle: { shape: "box", size: [0.1, 0.4], position: [0.2, 0.5] } };
    const scene = flat({ params: { restitution: 0 } }, { gravity: [0, 0], colliders });
    const world = await (await lib.createSilt()).load(scene);
    const group = world.group("a");
    const emitter = group.addEmitter({ position: [0.1, 0.9], rate: 100, particleRadius: 0.01 });
    world.collider("paddle").move([0.6, 0.5]);
    emitter.move([0.9, 0.9]);
    world.step(0.1);
    const { position } = await group.read(["position"]);
    emitter.remove();
    return {
      x: [...position].filter((_, i) => i % 3 === 0),
      paddle: world.collider("paddle").state.position,
      stale: await refusal(() => emitter.move([0, 0])),
    };
  });
  const [ball, ...trail] = seen.x;
  expect(seen.paddle).toEqual(near([0.6, 0.5, 0]));
  expect(ball).toBeCloseTo(0.7, 2);
  expect(trail).toHaveLength(10);
  trail.slice(1).forEach((x, i) => expect(x - (trail[i] ?? 0)).toBeCloseTo(0.08, 4));
  expect(seen.stale).toMatch(/emitter was removed/);
});

test("meshes are given as arrays, to a scene or to a world", async ({ page }) => {
  const heights = await page.evaluate(async () => {
    const shelf = (y: number, x: number) => ({
      positions: [x, y, 0, x + 0.5, y, 0, x + 0.5, y, 1, x, y, 1],
      indices: [0, 1, 2, 3],
      faceSizes: [4],
    });
    const scene = {
      groups: { a: { solver: "vfx", params: { restitution: 0 } } },
      colliders: [{ shape: "mesh", file: "shelf" }],
    };
    const world = await (await lib.createSilt()).load(scene, { meshes: { shelf: shelf(0.5, 0) } });
    world.addCollider({ mesh: shelf(0.3, 0.5) });
    world.group("a").add({ position: [0.2, 0.7, 0.5, 0.8, 0.7, 0.5], radius: 0.02 });
    world.step(0.5);
    const { position } = await world.group("a").read(["position"]);
    return [position[1], position[4]];
  });
  expect(heights).toEqual(near([0.52, 0.32], 2));
});

test("a scene's files are given, or fetched, and its mistakes have lines", async ({ page }) => {
  await page.route("**/data/balls.csv", (route) => route.fulfill({ body: "x,y\n0.25,0.75\n" }));
  const seen = await page.evaluate(async () => {
    const silt = await lib.createSilt();
    const text = "dimensions: 2\ngroups:\n  a: {solver: vfx, sources: [{file: balls.csv}]}\n";
    const first = async (options: object) => [
      ...(await (await silt.load(text, options)).group("a").read(["position"])).position,
    ];
    return {
      given: await first({ files: { "balls.csv": "\ufeffx;y\r\n0,5;0,125\r\n" } }),
      fetched: await first({ baseUrl: "data/" }),
      missing: await refusal(() => first({})),
      code: await refusal(() => silt.load(text.replace("vfx", "./vfx.wasm"))),
      wrong: await silt.load(text.replace("sources", "sorces")).catch((error) => error.locations),
    };
  });
  expect(seen.given).toEqual([0.5, 0.125, 0]);
  expect(seen.fetched).toEqual([0.25, 0.75, 0]);
  expect(seen.missing).toMatch(/balls\.csv: it is not among the files given/);
  expect(seen.code).toMatch(/may not load code/);
  expect(seen.wrong).toMatchObject([
    { file: "scene.yaml", line: 3, message: expect.stringMatching(/sorces/) },
  ]);
});

test("the canvas and a capture show the ball, at any size", async ({ page }) => {
  const seen = await page.evaluate(async () => {
    const canvas = document.createElement("canvas");
    const silt = await lib.createSilt({ canvas });
    const style = { color: "#ff0000", blend: "additive" };
    const sources = [{ fill: "circle", position: [0.5, 0.8], radius: 0.051 }];
    const world = await silt.load(flat({ style, sources }, { background: "#000040" }));
    const pictures = [await world.capture()];
    for (const side of [40, 200]) {
      silt.resize(side, side);
      world.draw();
      const copy = new OffscreenCanvas(side, side).getContext("2d");
      copy?.drawImage(canvas, 0, 0);
      if (copy) pictures.push(copy.getImageData(0, 0, side, side));
    }
    return pictures.map((each) => [each.width, pixel(each, 0.5, 0.79), pixel(each, 0.5, 0.2)]);
  });
  expect(seen.map(([width]) => width)).toEqual([64, 40, 200]);
  for (const [, ball, sky] of seen as number[][][]) {
    expect(ball?.[0]).toBeGreaterThan(150);
    expect(sky).toEqual([0, 0, 64, 255]);
  }
});

test("it runs in a worker, on an OffscreenCanvas", async ({ page, site }) => {
  const seen = await page.evaluate(async (url) => {
    const code = `import { createSilt } from "${url}";
      onmessage = async ({ data: { canvas, scene } }) => {
        const silt = await createSilt({ canvas });
        const world = await silt.load(scene);
        world.step(0.1);
        world.draw();
        const rgba = new Uint8Array(4);
        silt.gl.readPixels(32, 29, 1, 1, silt.gl.RGBA, silt.gl.UNSIGNED_BYTE, rgba);
        postMessage([(await world.group("a").read(["velocity"])).velocity[1], rgba[1]]);
      };`;
    const script = URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
    const worker = new Worker(script, { type: "module" });
    const element = Object.assign(document.createElement("canvas"), { width: 64, height: 64 });
    const canvas = element.transferControlToOffscreen();
    worker.postMessage({ canvas, scene: flat({ style: { color: "#00ff00" } }) }, [canvas]);
    return new Promise<number[]>((resolve) => (worker.onmessage = ({ data }) => resolve(data)));
  }, `${site}silt.js`);
  expect(seen[0]).toBeCloseTo(-0.981, 4);
  expect(seen[1]).toBeGreaterThan(150);
});

test("disposing frees the GPU's memory, and what is disposed says so", async ({ page }) => {
  const seen = await page.evaluate(async () => {
    const silt = await lib.createSilt();
    const used = [];
    let world = await silt.load(flat());
    for (let i = 0; i < 3; i++) {
      world.step();
      world.dispose();
      used.push(silt.info.bytesInUse);
      world = await silt.load(flat());
    }
    const group = world.group("a");
    silt.dispose();
    const uses = [() => world.step(), () => group.stats(), () => silt.load(flat())];
    return { used, refusals: await Promise.all(uses.map(refusal)) };
  });
  expect(new Set(seen.used).size).toBe(1);
  expect(seen.refusals).toEqual(Array(3).fill(expect.stringMatching(/^input: .* was disposed/)));
});

test("the engine and any one solver download in under 500 KB", async ({ page, site }) => {
  const fetched = new Set<string>();
  page.on("request", (request) => fetched.add(request.url().replace(site, "")));
  await page.reload();
  const names = await page.evaluate(async (url) => {
    const silt = await (await import(url)).createSilt();
    await silt.load("groups: {a: {solver: sph}}");
    return silt.solverNames as string[];
  }, `${site}silt.js`);
  const files = [...fetched].filter((file) => /\.(js|wasm)$/.test(file));
  const size = (file: string) => gzipSync(readFileSync(`${BUILD}/web/${file}`)).length;
  expect(files.filter((file) => file.startsWith("solvers/"))).toEqual(["solvers/sph.wasm"]);
  const engine = files.filter((file) => !file.startsWith("solvers/")).map(size);
  const largest = Math.max(...names.map((name) => size(`solvers/${name}.wasm`)));
  expect(engine.reduce((sum, bytes) => sum + bytes, largest)).toBeLessThan(500_000);
});

test("values are animated, goals and fields pull, and colliders grow and remove", async ({
  page,
}) => {
  const seen = await page.evaluate(async () => {
    const silt = await lib.createSilt({ debug: true });
    const world = await silt.load(flat({}, { gravity: [0, 0], preroll: 0.1 }));
    const group = world.group("a");
    const ramp = (from: number | number[], to: number | number[]) => ({
      keyframes: [from, to].map((value, time) => ({ time, value })),
    });
    const ball = async () => [...(await group.read(["velocity"])).velocity];
    const cell = { cells: [1, 1, 1], min: [0, 0, 0], max: [1, 1, 1], vectors: [2, 0, 0] } as never;
    const field = world.addForce({ kind: "field", field: cell, stop: 0.1 });
    field.animate("strength", ramp(0, 100));
    field.set({ tiled: true });
    world.animate("gravity", ramp([0, 0], [0, -10]));
    group.animate("params.friction", ramp(0, 1));
    world.step(0.2);
    const pushed = [...(await ball()), group.params.friction];
    world.animate("gravity", null);

    const mesh = { positions: [0, 0, 0, 1, 0, 0, 0, 1, 0] };
    world.addForce({ kind: "home" });
    world.addForce({ kind: "surface", mesh });
    world
      .addCollider({ radius: 1, position: [0.5, 0.5], removes: true })
      .animate("scale", ramp(0, 1));
    world.step(0.6);
    const left = group.stats().count;
    return { pushed, left, refused: await refusal(() => field.animate("stop", ramp(0, 1))) };
  });
  expect(seen.pushed).toEqual(near([1, -0.2, 0, 0.2]));
  expect(seen.left).toBe(0);
  expect(seen.refused).toMatch(/^input: a force cannot animate 'stop'/);
});
