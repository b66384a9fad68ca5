// Runs in the page. A green ball of silt's lies between two cards of three.js's: a red one in front
// of its left half, and a blue one behind it. A yellow one, drawn last, cuts through its top.
import { createSilt } from "silt";
import * as THREE from "three";

const SIZE = 128;
type Surface = "plain" | "antialiased" | "target";

function card(color: string, size: number[], position: number[]) {
  // It has a texture, since those are what another user of the context most easily disturbs.
  const map = new THREE.DataTexture(Uint8Array.of(255, 255, 255, 255));
  map.needsUpdate = true;
  const material = new THREE.MeshBasicMaterial({ color, map });
  const mesh = new THREE.Mesh(new THREE.PlaneGeometry(...size), material);
  mesh.position.fromArray(position);
  return mesh;
}

export async function pictures(surface: Surface, draw: string) {
  const renderer = new THREE.WebGLRenderer({ antialias: surface === "antialiased" });
  const gl = renderer.getContext() as WebGL2RenderingContext;
  renderer.setSize(SIZE, SIZE);
  renderer.setRenderTarget(surface === "target" ? new THREE.WebGLRenderTarget(SIZE, SIZE) : null);
  const framebuffer = gl.getParameter(gl.FRAMEBUFFER_BINDING);
  const camera = new THREE.PerspectiveCamera(30, 1, 0.5, 20);
  camera.position.z = 4;
  const scene = new THREE.Scene();
  scene.add(card("red", [1, 0.3], [-0.5, 0, 0.6]), card("blue", [1.8, 1.8], [0, 0, -0.6]));
  const late = card("yellow", [1.6, 0.3], [0, 0.3, draw === "surface" ? 0 : 0.4]);

  const read = () => {
    const pixels = new Uint8Array(4 * SIZE * SIZE);
    gl.readPixels(0, 0, SIZE, SIZE, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    return btoa(Array.from(pixels, (byte) => String.fromCharCode(byte)).join(""));
  };
  const alone = () => {
    renderer.render(scene, camera);
    return read();
  };
  const before = alone();
  const after: Record<string, string> = {};

  const silt = await createSilt({ gl });
  after.createSilt = alone();
  const world = await silt.load({
    domain: { min: [-2, -2, -2], max: [2, 2, 2] },
    gravity: [0, 0, 0],
    groups: {
      ball: {
        solver: "vfx",
        style: { draw, color: "#00ff00", ...(draw === "surface" && { clarity: 0.001 }) },
      },
    },
  });
  after.load = alone();
  const swell = draw === "surface" ? 0.95 : 1; // a lone drop is drawn a little smaller
  world.group("ball").add({ position: [0, 0, 0], radius: 0.5 / swell });
  world.step();
  after.step = alone();

  const { fov, near: nearPlane, far: farPlane } = camera;
  const view = { position: camera.position.toArray(), target: [0, 0, 0], fov, nearPlane, farPlane };
  world.draw({ ...view, overlay: true, framebuffer, width: SIZE, height: SIZE });
  renderer.autoClear = false;
  renderer.render(late, camera);
  renderer.autoClear = true;
  const together = read();
  after.draw = alone();

  await world.group("ball").read(["position"]);
  await world.capture({ width: 16, height: 16 });
  after.read = alone();
  silt.dispose();
  after.dispose = alone();
  return { before, after, together, samples: gl.getParameter(gl.SAMPLES), error: gl.getError() };
}
