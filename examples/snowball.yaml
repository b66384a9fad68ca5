# A packed snowball hits an anvil and shatters.
domain: {min: [-0.9, 0, -0.7], max: [0.9, 1, 0.7]}
fps: 120
frames: 100
background: "#1d2634"
floor: "#46546a"
camera: {position: [-0.35, 0.7, 1.45], target: [0, 0.3, 0]}
groups:
  snow:
    solver: mpm
    radius: 0.004
    params: {material: snow}
    sources:
      - {fill: sphere, position: [-0.3, 0.62, 0.02], radius: 0.11, count: 10500, velocity: [3, -2.5, 0], dilation: -0.1}
    style: {color: "#f4f8ff"}
colliders:
  anvil: {shape: mesh, file: anvil.obj, rotation: [0, -12, 0], color: "#565b66", friction: 0.3}
