# Soft toys fall into water. The ducks and the ball float, and the block of heavy rubber sinks.
domain: {min: [-0.32, 0, -0.2], max: [0.32, 0.8, 0.2]}
fps: 30
frames: 120
background: "#cfdde6"
floor: "#e9e6df"
camera: {position: [0.32, 0.58, 0.95], target: [0.02, 0.2, 0]}
groups:
  toys:
    solver: soft
    radius: 0.008
    params: {youngs_modulus: 15000, poisson_ratio: 0.35, density: 350}
    touches: water
    sources:
      - {fill: mesh, file: duck.obj, position: [-0.15, 0.3, 0.04], rotation: [0, -25, 10], scale: 0.19, color: "#f7c51e"}
      - {fill: mesh, file: duck.obj, position: [0.08, 0.42, 0.1], rotation: [10, -150, 0], scale: 0.13, color: "#f79a1e"}
      - {fill: sphere, position: [0.05, 0.6, -0.09], radius: 0.055, color: "#e0354b"}
      - {fill: box, min: [0.18, 0.3, 0], max: [0.26, 0.38, 0.08], density: 1800, color: "#3fb56b"}
  water:
    solver: dfsph
    radius: 0.008
    sources:
      - {fill: box, max: [0.32, 0.16, 0.2]}
    style: {draw: surface, clarity: 0.5}
