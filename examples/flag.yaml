# A flag of 64 x 64 particles flies in a gusting wind.
domain: {min: [-1, 0, -2], max: [3, 4, 2]}
fps: 30
frames: 180
background: "#bcd4ea"
floor: "#7f9a68"
camera: {position: [1.7, 2, 3], target: [0.6, 2.2, 0]}
groups:
  flag:
    solver: cloth
    radius: 0.01
    sources:
      - {generate: sheet, position: [0.63, 2.4, 0], size: 1.26, rotation: [90, 0, 0]}
    pins:
      - {min: [0, 0, -0.1], max: [0, 4, 0.1]}
    style: {color: "#c8323c"}
colliders:
  pole: {shape: capsule, radius: 0.02, length: 3.1, position: [-0.025, 1.55, 0], color: "#e8e8e8"}
forces:
  wind: {type: wind, velocity: [5, 0, 0], gusts: 0.3, size: 2}
