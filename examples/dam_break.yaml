# The dam break of Kleefsman et al. 2005: a wall of water runs down a tank and over a box.
domain: {max: [3.22, 1.6, 1]}
fps: 30
frames: 90
background: "#7f97ac"
floor: "#d8d6d0"
light: [0.3, 0.8, 0.1]
camera: {position: [-0.7, 1.45, 3], target: [1.3, 0.35, 0.5]}
groups:
  water:
    solver: flip
    radius: 0.008
    sources:
      - {fill: box, min: [1.995, 0, 0], max: [3.22, 0.55, 1]}
    style: {draw: surface, clarity: 0.33}
colliders:
  box: {shape: box, position: [0.744, 0.0805, 0.5], size: [0.161, 0.161, 0.403], color: "#d9822b"}
probes: # for --stats: two wave gauges, and the pressure low on the front of the box
  upstream: {type: height, position: [1.488, 0, 0.5]}
  before_box: {type: height, position: [0.992, 0, 0.5]}
  on_box: {type: point, position: [0.8245, 0.021, 0.5], field: pressure}
