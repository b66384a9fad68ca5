# A sheet of 1,000 x 1,000 particles, thrown onto a spinning ball. It collides with itself, and chooses
# its own steps.
domain: {min: [-1.5, 0, -1.5], max: [1.5, 1.5, 1.5]}
fps: 1000
groups:
  sheet:
    solver: cloth
    radius: 0.001
    sources:
      - {generate: sheet, position: [0, 0.81, 0], size: 1.998, velocity: [0, -2, 0]}
colliders:
  ball: {shape: sphere, radius: 0.4, position: [0, 0.4, 0], spin: [0, 180, 0]}
bench: {count: 1000000, warmup: 20, frames: 10}
