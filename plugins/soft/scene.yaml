# A ring of shapes falls onto a springboard that is held at one end.
dimensions: 2
domain: {max: [1.6, 0.9]}
frames: 150
groups:
  shapes:
    solver: soft
    radius: 0.008
    params: {youngs_modulus: 60000, poisson_ratio: 0.4}
    sources:
      - {fill: box, min: [0.3, 0], max: [0.8, 0.15], color: "#3fb56b"}
      - {fill: circle, position: [0.5, 0.4], radius: 0.12, color: "#e0475b"}
      - fill: polygon
        points: [[0, 1], [-0.25, 0.35], [-0.95, 0.3], [-0.4, -0.15], [-0.6, -0.8], [0, -0.42], [0.6, -0.8], [0.4, -0.15], [0.95, 0.3], [0.25, 0.35]]
        position: [0.75, 0.68]
        scale: 0.2
        color: "#f5a623"
colliders:
  ball: {shape: sphere, position: [1.1, 0.1], radius: 0.12}
