# A cube of jelly, 50 cells across with 8 particles in each, thrown down at 1 m/s in a grid of 256 cubed.
# It lands during the warm-up. Steps are of 0.1 ms.
fps: 500
groups:
  jelly:
    solver: mpm
    radius: 0.0009765625
    params: {material: jelly, youngs_modulus: 50000, poisson_ratio: 0.4, density: 1000, substeps: 20}
    sources:
      - fill: box
        min: [0.40234375, 0.0078125, 0.40234375]
        max: [0.5977, 0.2032, 0.5977]
        velocity: [0, -1, 0]
    style: {color: speed}
bench: {count: 1000000, warmup: 10, frames: 10}
