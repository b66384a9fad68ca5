# An anvil of rubber, a ball and a block of jelly fall on a springboard, which is pinned at one end.
domain: {min: [-0.8, 0, -0.6], max: [0.8, 1.6, 0.6]}
fps: 30
frames: 90
background: "#e9e2d8"
floor: "#cfc6b8"
camera: {position: [0.5, 0.8, 1.7], target: [0, 0.35, 0]}
groups:
  things:
    solver: soft
    radius: 0.012
    params: {youngs_modulus: 60000, poisson_ratio: 0.4}
    sources:
      - {fill: box, min: [-0.7, 0.3, -0.2], max: [0.2, 0.37, 0.2], youngs_modulus: 1000000, density: 300, color: "#3d7fc4"}
      - {fill: mesh, file: anvil.obj, position: [0.1, 0.55, 0], rotation: [0, 20, 10], scale: 0.4, color: "#e0354b"}
      - {fill: sphere, position: [0.2, 1.3, 0.03], radius: 0.11, color: "#f5a623"}
      - {fill: box, min: [-0.42, 0.8, -0.1], max: [-0.22, 1, 0.1], youngs_modulus: 15000, color: "#3fb56b"}
    pins:
      - {min: [-0.7, 0.3, -0.2], max: [-0.55, 0.37, 0.2]}
colliders:
  stand: {shape: box, position: [-0.63, 0.15, 0], size: [0.16, 0.3, 0.44], color: "#39465e"}
