# The scene of tank.yaml with foam, a floor and bloom. Its pictures are timed at the height of the splash.
domain: {max: [3.22, 1, 1]}
fps: 30
floor: true
bloom: 0.3
tonemap: filmic
groups:
  water:
    solver: flip
    radius: 0.0044
    sources:
      - {fill: box, min: [1.995, 0, 0], max: [3.22, 0.55, 1]}
    style: {draw: surface}
  foam: {solver: foam, follows: water}
colliders:
  box: {shape: box, position: [0.744, 0.0805, 0.5], size: [0.161, 0.161, 0.403]}
bench: {count: 973834, warmup: 1, frames: 35, pictures: true}
