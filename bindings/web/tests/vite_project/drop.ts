import { createSilt, type SiltOptions, type World } from "silt";

const SCENE = `
background: "#000000"
groups:
  ball: {solver: vfx, params: {restitution: 0}}
colliders:
  shelf: {shape: mesh, file: shelf.obj, visible: false}
`;
const SHELF = "v 0 .5 0\nv 1 .5 0\nv 1 .5 1\nv 0 .5 1\nf 1 2 3 4\n";

export async function drop(canvas: SiltOptions["canvas"]) {
  const silt = await createSilt({ canvas });
  for (const name of silt.solverNames) await silt.solver(name);
  const world = await silt.load(SCENE, { files: { "shelf.obj": SHELF } });
  world.group("ball").add({ position: [0.5, 0.6, 0.5], radius: 0.05 });
  for (let frame = 0; frame < 8; frame++) world.step(0.05);
  const { position } = await world.group("ball").read(["position"]);

  world.draw({ position: [0.5, 0.55, 1], target: [0.5, 0.55, 0.5] });
  const { gl } = silt;
  const middle = new Uint8Array(4);
  gl.readPixels(32, 32, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, middle);
  silt.dispose();
  return `rests at ${position[1].toFixed(2)}, ${middle[0] > 50 ? "drawn" : "not drawn"}`;
}

// @ts-expect-error: a frame's length is a number
export const misuse = (world: World) => world.step("soon");
