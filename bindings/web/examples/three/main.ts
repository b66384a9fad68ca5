// silt pours grains over a three.js mesh. The two share one context and one depth buffer.
import { createSilt } from "silt";
import { MathUtils, PerspectiveCamera } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { knot, renderer, scene, spout, sun } from "./stage.js";

const camera = new PerspectiveCamera(35, 1, 0.1, 30);
camera.position.set(0, 1.5, 3.5);
const controls = new OrbitControls(camera, renderer.domElement);
controls.target.set(0, 0.5, 0);
controls.maxPolarAngle = Math.PI / 2;
controls.enableDamping = true;

const silt = await createSilt({ gl: renderer.getContext() as WebGL2RenderingContext });
const world = await silt.load({
  domain: { min: [-2, 0, -2], max: [2, 2, 2] },
  groups: {
    grains: {
      solver: "vfx",
      radius: [0.004, 0.007],
      params: { restitution: 0.25, friction: 0.25 },
      sources: [
        {
          emit: "cone",
          position: spout.position.toArray(),
          direction: [0, -1, 0],
          radius: 0.06,
          angle: 0,
          rate: 2500,
          lifetime: [3, 4],
        },
      ],
      style: { over_life: { color: ["#ffe9b8", "#ffb347", "#e8553a"], size: [1, 1, 1, 1, 0] } },
    },
  },
});

// three.js draws the knot, so silt needs only to feel it.
const collider = world.addCollider({
  shape: "mesh",
  mesh: {
    positions: knot.geometry.getAttribute("position").array,
    indices: knot.geometry.index?.array,
  },
  position: knot.position.toArray(),
  visible: false,
});

function step(seconds: number): void {
  const time = world.time + seconds;
  knot.rotation.set(0.7 * time, 0.4 * time, 0, "ZYX"); // silt's order: about x, then y, then z
  const { x, y, z } = knot.rotation;
  collider.move(knot.position.toArray(), [x, y, z].map(MathUtils.radToDeg));
  world.step(seconds);
}

function draw(): void {
  renderer.render(scene, camera);
  world.draw({
    overlay: true,
    position: camera.position.toArray(),
    target: controls.target.toArray(),
    up: camera.up.toArray(),
    fov: camera.getEffectiveFOV(),
    nearPlane: camera.near,
    farPlane: camera.far,
    light: sun.position.toArray(),
    shadows: false,
  });
}

function resize(): void {
  renderer.setPixelRatio(Math.min(devicePixelRatio, 1.5));
  renderer.setSize(innerWidth, innerHeight, false);
  camera.aspect = innerWidth / innerHeight;
  camera.zoom = Math.min(1, 1.2 * camera.aspect);
  camera.updateProjectionMatrix();
}
addEventListener("resize", resize);
resize();

let before = 0;
renderer.setAnimationLoop((now) => {
  step(MathUtils.clamp((now - before) / 1000, 1 / 240, 1 / 30)); // a slow GPU gets slow motion
  before = now;
  controls.update();
  draw();
});
