# Two balls of spheres meet in the air, splash, and rain onto the floor. Colour is speed.
dimensions: 3
domain: {min: [0, 0, 0], max: [3, 1.8, 1.8], restitution: 0.6}
frames: 90
fps: 90
floor: "#3c4048"
camera: {position: [2.7, 2.1, 5.1], target: [1.5, 0.6, 0.9]}
groups:
  spheres:
    solver: elastic
    radius: [0.012, 0.02]
    params: {restitution: 0.95}
    sources:
      - {fill: sphere, position: [0.55, 0.8, 0.95], radius: 0.5, velocity: [2.5, 2, 0]}
      - {fill: sphere, position: [2.45, 1.0, 0.85], radius: 0.5, velocity: [-2.5, 2, 0]}
    style: {color: speed, colormap: viridis, range: [0, 4]}
