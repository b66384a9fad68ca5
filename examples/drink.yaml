# A drink is poured into a glass. docs/tutorial.md builds this step by step.
domain: {min: [-0.1, 0, -0.1], max: [0.1, 0.3, 0.1]}
fps: 30
frames: 90
background: "#3d4654"
floor: "#a89c88"
light: [-0.7, 0.8, -0.2]
tonemap: filmic
exposure: 0.5
bloom: 0.3
camera:
  keyframes:
    - {time: 0, position: [0.06, 0.16, 0.27], target: [0, 0.055, 0]}
    - {time: 3, position: [0.16, 0.13, 0.2]}
groups:
  drink:
    solver: flip
    radius: 0.001
    sources:
      - {emit: nozzle, position: [-0.015, 0.16, 0], direction: [0, -1, 0], radius: 0.008, speed: 0.7, stop: 2.2}
    style: {draw: surface, color: "#e8861a", clarity: 0.04, scattering: 0.15}
  froth: {solver: foam, follows: drink}
colliders:
  walls: {shape: cylinder, position: [0, 0.101, 0], radius: 0.04, length: 0.2, container: true, visible: false}
  glass: {shape: cylinder, position: [0, 0.051, 0], radius: 0.041, length: 0.1, container: true, glass: true, groups: []}
