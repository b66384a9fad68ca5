# The scene of tank.yaml with `sph`, at default settings. It is timed from its first frame to its last.
domain: {max: [3.22, 1, 1]}
fps: 30
groups:
  water:
    solver: sph
    radius: 0.0044
    sources:
      - {fill: box, min: [1.995, 0, 0], max: [3.22, 0.55, 1]}
    style: {draw: surface}
colliders:
  box: {shape: box, position: [0.744, 0.0805, 0.5], size: [0.161, 0.161, 0.403]}
bench: {count: 973834, warmup: 0, frames: 60}
