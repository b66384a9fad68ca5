# Two clouds of stars collapse, swing past each other, and merge. Here G is 1.
domain: {min: [-40, -40, -40], max: [40, 40, 40], walls: open}
gravity: [0, 0, 0]
fps: 20
frames: 240
background: "#020208"
camera: {position: [0, 3, 8], target: [0, 0, 0]}
groups:
  stars:
    solver: nbody
    radius: 0.014
    mass: 0.0005
    params: {constant: 1, softening: 5}
    sources:
      - {fill: sphere, position: [-1.8, 0, 0.3], radius: 0.9, count: 2000, velocity: [0.15, 0, 0.28], velocity_spread: 0.3}
      - {fill: sphere, position: [1.8, 0, -0.3], radius: 0.9, count: 2000, velocity: [-0.15, 0, -0.28], velocity_spread: 0.3}
    style: {blend: additive, color: id, colormap: ["#7fb2ff", "#7fb2ff", "#ffc07f", "#ffc07f"], stretch: 0.03}
