# Two discs of discs collide off centre in a thin gas. Colour is speed.
dimensions: 2
domain: {min: [0, 0], max: [16, 9]}
gravity: [0, 0]
fps: 30
frames: 120
groups:
  discs:
    solver: elastic
    radius: [0.008, 0.024]
    params: {restitution: 0.9}
    sources:
      - {fill: circle, position: [4.4, 3.7], radius: 3.3, count: 25000, velocity: [1.6, 0], velocity_spread: 0.02}
      - {fill: circle, position: [11.6, 5.3], radius: 3.3, count: 25000, velocity: [-1.6, 0], velocity_spread: 0.02}
    style: {color: speed, colormap: plasma, range: [0, 2.2]}
