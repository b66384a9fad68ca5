dimensions: 2
frames: 11
size: [48, 32]
domain: {max: [1, 1]}
groups:
  a:
    solver: vfx
    style: {color: speed}
    sources:
      - {fill: box, min: [0.1, 0.6], max: [0.3, 0.8], speed: 0.5}
      - {emit: point, position: [0.5, 0.5], speed: 1, rate: 300, lifetime: 0.5}
