# A dense ball of discs ploughs into a cold gas of them, and a shock runs ahead. Colour is speed.
dimensions: 2
domain: {min: [0, 0], max: [16, 9]}
gravity: [0, 0]
fps: 30
frames: 100
groups:
  discs:
    solver: elastic
    radius: [0.01, 0.03]
    params: {restitution: 0.98}
    sources:
      - {fill: box, min: [4.3, 0], max: [16, 9], count: 43000, velocity_spread: 0.05}
      - {fill: circle, position: [2.2, 4.2], radius: 2.1, count: 7000, velocity: [2, 0.1], mass: 6}
    style: {color: speed, colormap: plasma, range: [0, 2.4]}
