# The gas of gas.yaml, with eight spheres of eight times the radius in it.
domain: {min: [0, 0, 0], max: [1.204, 1.204, 1.204]}
gravity: [0, 0, 0]
fps: 50
groups:
  gas:
    solver: elastic
    radius: 0.005
    params: {restitution: 1, substeps: 20}
    sources:
      - {fill: box, count: 1000000, velocity_spread: 0.62666}
      - {fill: box, min: [0.2, 0.2, 0.2], max: [1, 1, 1], count: 8, particle_radius: 0.04}
    style: {color: speed}
bench: {count: 1000000, warmup: 10, frames: 20}
