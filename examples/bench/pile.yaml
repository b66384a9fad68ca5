# Equal spheres that have settled on the floor of a box, which they fill to 3%. A step is one grid
# rebuild and one projection. They have next to no friction, and so some seven contacts each. None sleeps.
domain: {max: [2, 2, 2]}
groups:
  pile:
    solver: pbd
    radius: 0.00390625
    params: {friction: 0.02, substeps: 38, sleep: false}
    sources:
      - {fill: box, max: [2, 0.2, 2], count: 1000000, velocity_spread: 0.1}
bench: {count: 1000000, warmup: 90, frames: 20}
