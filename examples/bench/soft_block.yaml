# A cube of rubbery jelly, 100 particles each way, thrown down at 1 m/s. It lands during the warm-up.
fps: 500
groups:
  jelly:
    solver: soft
    radius: 0.001
    params: {youngs_modulus: 50000, poisson_ratio: 0.4}
    sources:
      - {fill: box, min: [0.4, 0.008, 0.4], max: [0.6, 0.208, 0.6], velocity: [0, -1, 0]}
    style: {color: speed}
bench: {count: 1000000, warmup: 10, frames: 10}
