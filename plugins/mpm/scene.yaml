# Three materials in one group: a block of jelly, a snowball and a block of sand.
dimensions: 2
domain: {max: [1.6, 0.9]}
frames: 150
groups:
  blocks:
    solver: mpm
    radius: 0.004
    sources:
      - {fill: box, min: [0.15, 0.4], max: [0.4, 0.65], material: jelly, color: "#e0475b"}
      - {fill: circle, position: [0.78, 0.65], radius: 0.14, velocity: [0, -3], material: snow, dilation: -0.1, color: "#f2f6ff"}
      - {fill: box, min: [1.15, 0.3], max: [1.4, 0.7], material: sand, color: "#dcb56e"}
colliders:
  ball: {shape: sphere, position: [0.8, 0.1], radius: 0.12, measure: true}
