# The grains of pile.yaml, held by a collider that lies just inside the walls.
domain: {min: [-0.1, -0.1, -0.1], max: [2.1, 2.1, 2.1]}
groups:
  pile:
    solver: pbd
    radius: 0.00390625
    params: {friction: 0.02, substeps: 38, sleep: false}
    sources:
      - {fill: box, min: [0, 0, 0], max: [2, 0.2, 2], count: 1000000, velocity_spread: 0.1}
colliders:
  bin: {shape: box, position: [1, 1, 1], size: [2, 2, 2], container: true}
bench: {count: 1000000, warmup: 90, frames: 20}
