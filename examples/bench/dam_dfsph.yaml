# The dam break of dam.yaml, with the incompressible solver at its default settings.
domain: {max: [3.64, 3.64, 3.64]}
gravity: [0, -2.69, 0]
fps: 50
groups:
  dam:
    solver: dfsph
    radius: 0.01
    sources:
      - {fill: box, min: [0, 0, 0], max: [1.7401, 2.6201, 1.7401]}
    style: {color: speed}
bench: {count: 991539, warmup: 52, frames: 15, limits: {mean_compression: 0.01}}
