# An anvil of rubber, a block of jelly and a ball fall on a mat that is pinned at both ends.
domain: {min: [-0.62, 0, -0.32], max: [0.62, 1.8, 0.32]}
fps: 30
frames: 90
background: "#e9e2d8"
floor: "#cfc6b8"
camera: {position: [0.55, 0.95, 1.55], target: [0, 0.42, 0]}
groups:
  things:
    solver: soft
    radius: 0.011
    params: {youngs_modulus: 80000, poisson_ratio: 0.35, density: 600}
    sources:
      - {fill: box, min: [-0.6, 0.3, -0.26], max: [0.6, 0.366, 0.26], youngs_modulus: 200000, color: "#3d7fc4"}
      - {fill: mesh, file: anvil.obj, position: [0.12, 0.5, 0], rotation: [0, 0, 8], scale: 0.7, color: "#e0354b"}
      - {fill: box, min: [-0.45, 0.7, -0.1], max: [-0.25, 0.9, 0.1], youngs_modulus: 12000, color: "#3fb56b"}
      - {fill: sphere, position: [0, 1.5, 0.02], radius: 0.11, color: "#f5a623"}
    pins:
      - {min: [-0.6, 0.3, -0.26], max: [-0.54, 0.37, 0.26]}
      - {min: [0.54, 0.3, -0.26], max: [0.6, 0.37, 0.26]}
colliders:
  left: {shape: box, position: [-0.57, 0.15, 0], size: [0.06, 0.3, 0.52], color: "#39465e"}
  right: {shape: box, position: [0.57, 0.15, 0], size: [0.06, 0.3, 0.52], color: "#39465e"}
