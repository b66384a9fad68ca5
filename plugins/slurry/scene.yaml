dimensions: 2
domain: {max: [1.6, 1]}
frames: 150
groups:
  slurry:
    solver: slurry
    radius: 0.004
    sources:
      - {fill: box, min: [0, 0], max: [0.5, 0.7]}
colliders:
  ball: {shape: sphere, position: [1, 0.1], radius: 0.15}
