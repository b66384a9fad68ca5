# Blocks of jelly, each softer than the last, tumble onto one another. A ball lands on them.
domain: {min: [-0.7, 0, -0.5], max: [0.7, 1.5, 0.5]}
fps: 30
frames: 90
background: "#e9e2d8"
floor: "#cfc6b8"
camera: {position: [0.55, 0.8, 1.65], target: [0, 0.25, 0]}
groups:
  jelly:
    solver: mpm
    radius: 0.006
    sources:
      - {fill: box, min: [-0.3, 0.05, -0.13], max: [0.3, 0.17, 0.13], youngs_modulus: 40000, color: "#3fb56b"}
      - {fill: box, min: [-0.27, 0.35, -0.1], max: [-0.07, 0.55, 0.1], youngs_modulus: 20000, color: "#e0354b"}
      - {fill: box, min: [-0.13, 0.68, -0.07], max: [0.07, 0.88, 0.13], youngs_modulus: 10000, color: "#f5a623"}
colliders:
  ball: {shape: sphere, radius: 0.08, mass: 3, position: [0.17, 1.35, 0], color: "#39465e"}
