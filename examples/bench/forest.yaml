# 1,000 trees of depth 10, in eight rows, in the wind of examples/forest.yaml. In each row, eight
# circles move through the crowns. A step is a whole frame.
dimensions: 2
domain: {min: [-260, -2], max: [260, 84], walls: open}
fps: 60
groups:
  forest:
    solver: verlet
    radius: 0.15
    sources:
      - {generate: trees, count: 125, position: [0, 0], size: [500, 0], depth: 10, height: 7}
      - {generate: trees, count: 125, position: [0, 10], size: [500, 0], depth: 10, height: 7}
      - {generate: trees, count: 125, position: [0, 20], size: [500, 0], depth: 10, height: 7}
      - {generate: trees, count: 125, position: [0, 30], size: [500, 0], depth: 10, height: 7}
      - {generate: trees, count: 125, position: [0, 40], size: [500, 0], depth: 10, height: 7}
      - {generate: trees, count: 125, position: [0, 50], size: [500, 0], depth: 10, height: 7}
      - {generate: trees, count: 125, position: [0, 60], size: [500, 0], depth: 10, height: 7}
      - {generate: trees, count: 125, position: [0, 70], size: [500, 0], depth: 10, height: 7}
    style: {color: shade}
forces:
  wind: {type: wind, velocity: [6, 0], strength: 0.8, gusts: 0.6, size: 6}
  eddies: {type: turbulence, strength: 2, size: 1.2}
colliders:
  - {shape: circle, radius: 0.5, position: [-210, 5.5], velocity: [-3, 0]}
  - {shape: circle, radius: 0.9, position: [-150, 5.5], velocity: [3, 0]}
  - {shape: circle, radius: 1.3, position: [-90, 5.5], velocity: [-3, 0]}
  - {shape: circle, radius: 0.5, position: [-30, 5.5], velocity: [3, 0]}
  - {shape: circle, radius: 0.9, position: [30, 5.5], velocity: [-3, 0]}
  - {shape: circle, radius: 1.3, position: [90, 5.5], velocity: [3, 0]}
  - {shape: circle, radius: 0.5, position: [150, 5.5], velocity: [-3, 0]}
  - {shape: circle, radius: 0.9, position: [210, 5.5], velocity: [3, 0]}
  - {shape: circle, radius: 0.9, position: [-210, 15.5], velocity: [-3, 0]}
  - {shape: circle, radius: 1.3, position: [-150, 15.5], velocity: [3, 0]}
  - {shape: circle, radius: 0.5, position: [-90, 15.5], velocity: [-3, 0]}
  - {shape: circle, radius: 0.9, position: [-30, 15.5], velocity: [3, 0]}
  - {shape: circle, radius: 1.3, position: [30, 15.5], velocity: [-3, 0]}
  - {shape: circle, radius: 0.5, position: [90, 15.5], velocity: [3, 0]}
  - {shape: circle, radius: 0.9, position: [150, 15.5], velocity: [-3, 0]}
  - {shape: circle, radius: 1.3, position: [210, 15.5], velocity: [3, 0]}
  - {shape: circle, radius: 1.3, position: [-210, 25.5], velocity: [-3, 0]}
  - {shape: circle, radius: 0.5, position: [-150, 25.5], velocity: [3, 0]}
  - {shape: circle, radius: 0.9, position: [-90, 25.5], velocity: [-3, 0]}
  - {shape: circle, radius: 1.3, position: [-30, 25.5], velocity: [3, 0]}
  - {shape: circle, radius: 0.5, position: [30, 25.5], velocity: [-3, 0]}
  - {shape: circle, radius: 0.9, position: [90, 25.5], velocity: [3, 0]}
  - {shape: circle, radius: 1.3, position: [150, 25.5], velocity: [-3, 0]}
  - {shape: circle, radius: 0.5, position: [210, 25.5], velocity: [3, 0]}
  - {shape: circle, radius: 0.5, position: [-210, 35.5], velocity: [-3, 0]}
  - {shape: circle, radius: 0.9, position: [-150, 35.5], velocity: [3, 0]}
  - {shape: circle, radius: 1.3, position: [-90, 35.5], velocity: [-3, 0]}
  - {shape: circle, radius: 0.5, position: [-30, 35.5], velocity: [3, 0]}
  - {shape: circle, radius: 0.9, position: [30, 35.5], velocity: [-3, 0]}
  - {shape: circle, radius: 1.3, position: [90, 35.5], velocity: [3, 0]}
  - {shape: circle, radius: 0.5, position: [150, 35.5], velocity: [-3, 0]}
  - {shape: circle, radius: 0.9, position: [210, 35.5], velocity: [3, 0]}
  - {shape: circle, radius: 0.9, position: [-210, 45.5], velocity: [-3, 0]}
  - {shape: circle, radius: 1.3, position: [-150, 45.5], velocity: [3, 0]}
  - {shape: circle, radius: 0.5, position: [-90, 45.5], velocity: [-3, 0]}
  - {shape: circle, radius: 0.9, position: [-30, 45.5], velocity: [3, 0]}
  - {shape: circle, radius: 1.3, position: [30, 45.5], velocity: [-3, 0]}
  - {shape: circle, radius: 0.5, position: [90, 45.5], velocity: [3, 0]}
  - {shape: circle, radius: 0.9, position: [150, 45.5], velocity: [-3, 0]}
  - {shape: circle, radius: 1.3, position: [210, 45.5], velocity: [3, 0]}
  - {shape: circle, radius: 1.3, position: [-210, 55.5], velocity: [-3, 0]}
  - {shape: circle, radius: 0.5, position: [-150, 55.5], velocity: [3, 0]}
  - {shape: circle, radius: 0.9, position: [-90, 55.5], velocity: [-3, 0]}
  - {shape: circle, radius: 1.3, position: [-30, 55.5], velocity: [3, 0]}
  - {shape: circle, radius: 0.5, position: [30, 55.5], velocity: [-3, 0]}
  - {shape: circle, radius: 0.9, position: [90, 55.5], velocity: [3, 0]}
  - {shape: circle, radius: 1.3, position: [150, 55.5], velocity: [-3, 0]}
  - {shape: circle, radius: 0.5, position: [210, 55.5], velocity: [3, 0]}
  - {shape: circle, radius: 0.5, position: [-210, 65.5], velocity: [-3, 0]}
  - {shape: circle, radius: 0.9, position: [-150, 65.5], velocity: [3, 0]}
  - {shape: circle, radius: 1.3, position: [-90, 65.5], velocity: [-3, 0]}
  - {shape: circle, radius: 0.5, position: [-30, 65.5], velocity: [3, 0]}
  - {shape: circle, radius: 0.9, position: [30, 65.5], velocity: [-3, 0]}
  - {shape: circle, radius: 1.3, position: [90, 65.5], velocity: [3, 0]}
  - {shape: circle, radius: 0.5, position: [150, 65.5], velocity: [-3, 0]}
  - {shape: circle, radius: 0.9, position: [210, 65.5], velocity: [3, 0]}
  - {shape: circle, radius: 0.9, position: [-210, 75.5], velocity: [-3, 0]}
  - {shape: circle, radius: 1.3, position: [-150, 75.5], velocity: [3, 0]}
  - {shape: circle, radius: 0.5, position: [-90, 75.5], velocity: [-3, 0]}
  - {shape: circle, radius: 0.9, position: [-30, 75.5], velocity: [3, 0]}
  - {shape: circle, radius: 1.3, position: [30, 75.5], velocity: [-3, 0]}
  - {shape: circle, radius: 0.5, position: [90, 75.5], velocity: [3, 0]}
  - {shape: circle, radius: 0.9, position: [150, 75.5], velocity: [-3, 0]}
  - {shape: circle, radius: 1.3, position: [210, 75.5], velocity: [3, 0]}
bench: {count: 1024000, warmup: 120, frames: 120}
