# A ball, a star and a hook of rubber fall on a block of jelly.
dimensions: 2
domain: {max: [1.6, 0.9]}
frames: 180
groups:
  shapes:
    solver: soft
    radius: 0.007
    params: {youngs_modulus: 80000, poisson_ratio: 0.4}
    sources:
      - {fill: box, min: [0.3, 0], max: [1, 0.15], youngs_modulus: 15000, color: "#3fb56b"}
      - {fill: circle, position: [0.42, 0.5], radius: 0.12, color: "#e0475b"}
      - fill: polygon
        points: [[0, 1], [-0.32, 0.44], [-0.95, 0.31], [-0.52, -0.17], [-0.59, -0.81], [0, -0.55], [0.59, -0.81], [0.52, -0.17], [0.95, 0.31], [0.32, 0.44]]
        position: [0.75, 0.66]
        scale: 0.2
        color: "#f5a623"
      - fill: polygon
        points: [[0, 0], [0.36, 0], [0.36, 0.24], [0.08, 0.24], [0.08, 0.17], [0.29, 0.17], [0.29, 0.07], [0, 0.07]]
        position: [1.05, 0.5]
        color: "#4d8fd6"
colliders:
  ball: {shape: sphere, position: [1.3, 0.1], radius: 0.12}
