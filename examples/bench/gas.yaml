# Equal spheres at 30% fill that lose no energy. The mean speed is 1 m/s and a step lasts 1 ms, so a
# particle of mean speed moves a tenth of its diameter a step.
domain: {min: [0, 0, 0], max: [1.204, 1.204, 1.204]}
gravity: [0, 0, 0]
fps: 50
groups:
  gas:
    solver: elastic
    radius: 0.005
    params: {restitution: 1, substeps: 20}
    sources:
      - {fill: box, count: 1000000, velocity_spread: 0.62666} # sqrt(pi / 8)
    style: {color: speed}
# After the warm-up each sphere has had dozens of collisions, and the starting lattice has melted.
bench: {pictures: true, count: 1000000, warmup: 10, frames: 20, energy_tolerance: 0.001}
