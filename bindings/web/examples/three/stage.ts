// An ordinary three.js scene, which knows nothing of silt.
import * as THREE from "three";
import { RoomEnvironment } from "three/addons/environments/RoomEnvironment.js";

export const renderer = new THREE.WebGLRenderer({
  canvas: document.querySelector("canvas") ?? undefined,
  antialias: true,
});
renderer.shadowMap.enabled = true;

export const scene = new THREE.Scene();
scene.background = new THREE.Color("#141821");
scene.fog = new THREE.Fog(scene.background, 3, 7.5);
scene.environment = new THREE.PMREMGenerator(renderer).fromScene(
  new RoomEnvironment(),
  0,
  0.1,
  100,
  { size: 64 },
).texture;
scene.environmentIntensity = 0.35;

export const sun = new THREE.DirectionalLight("#fff1dc", 2.5);
sun.position.set(-2, 4, 2.5);
sun.castShadow = true;
sun.shadow.normalBias = 0.02;
Object.assign(sun.shadow.camera, { left: -2, right: 2, top: 2, bottom: -2 });
scene.add(sun);

function add(
  geometry: THREE.BufferGeometry,
  look: THREE.MeshStandardMaterialParameters,
  x = 0,
  y = 0,
  z = 0,
): THREE.Mesh {
  const mesh = new THREE.Mesh(geometry, new THREE.MeshStandardMaterial(look));
  mesh.position.set(x, y, z);
  mesh.castShadow = mesh.receiveShadow = true;
  scene.add(mesh);
  return mesh;
}

const glaze = { color: "#159a9c", roughness: 0.2 };
const brass = { color: "#e8b85a", roughness: 0.35, metalness: 0.7 };

export const knot = add(new THREE.TorusKnotGeometry(0.22, 0.075, 96, 12), glaze, 0, 0.55);
export const spout = add(new THREE.CylinderGeometry(0.17, 0.075, 0.18), brass, 0, 1.3);
add(new THREE.CircleGeometry(12).rotateX(-Math.PI / 2), { color: "#2a3140" });
for (let i = 0; i < 7; i++) {
  const { x, z } = new THREE.Vector3().setFromCylindricalCoords(
    0.85,
    0.3 + (2 * Math.PI * i) / 7,
    0,
  );
  add(new THREE.CylinderGeometry(0.04, 0.05, 0.5), { color: "#d8d4ca" }, x, 0.25, z);
  add(new THREE.SphereGeometry(0.055), brass, x, 0.55, z);
}
