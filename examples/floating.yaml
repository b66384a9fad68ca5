# A crate and a ball of half the water's density are dropped in and float. A stone sinks.
domain: {max: [1.4, 1.2, 0.8]}
fps: 30
frames: 120
background: "#7f97ac"
floor: "#d8d6d0"
light: [0.3, 0.8, 0.1]
camera: {position: [1.25, 1.15, 2.3], target: [0.7, 0.28, 0.4]}
groups:
  water:
    solver: sph
    radius: 0.0125
    params: {compressibility: 0.02}
    sources:
      - {fill: box, max: [1.4, 0.3, 0.8]}
    style: {draw: surface}
colliders:
  crate: {shape: box, size: [0.32, 0.18, 0.24], mass: 6.9, position: [0.4, 0.7, 0.4], rotation: [10, 25, 30], color: "#b9824a"}
  ball: {shape: sphere, radius: 0.12, mass: 3.6, position: [1.05, 1, 0.3], color: "#d8382e"}
  stone: {shape: sphere, radius: 0.08, mass: 5.5, position: [0.85, 0.55, 0.6], color: "#77787c"}
