# A sheet on a frame catches a stream of sand, and sags until it tears.
domain: {min: [-0.45, 0, -0.45], max: [0.45, 0.8, 0.45]}
fps: 30
frames: 105
background: "#d9dee6"
floor: "#8d949e"
camera: {position: [0.36, 0.86, 0.85], target: [0, 0.26, 0]}
groups:
  sheet:
    solver: cloth
    radius: 0.008
    params: {area_density: 0.8, stretch_stiffness: 1000, tear_strain: 0.15}
    touches: sand
    sources:
      - {generate: sheet, position: [0, 0.4, 0], size: 0.48}
    pins:
      - {min: [-0.24, 0, -0.24], max: [-0.24, 1, 0.24]}
      - {min: [0.24, 0, -0.24], max: [0.24, 1, 0.24]}
      - {min: [-0.24, 0, -0.24], max: [0.24, 1, -0.24]}
      - {min: [-0.24, 0, 0.24], max: [0.24, 1, 0.24]}
    style: {color: "#2f6fb5"}
  sand:
    solver: pbd
    radius: [0.004, 0.005]
    params: {friction: 0.5}
    sources:
      - {emit: sphere, position: [0, 0.6, 0], radius: 0.035, velocity: [0, -1, 0], rate: 3000, stop: 2.6}
colliders:
  left: {shape: capsule, position: [-0.245, 0.4, 0], rotation: [90, 0, 0], radius: 0.01, length: 0.49, color: "#8a5a36", groups: []}
  right: {shape: capsule, position: [0.245, 0.4, 0], rotation: [90, 0, 0], radius: 0.01, length: 0.49, color: "#8a5a36", groups: []}
  back: {shape: capsule, position: [0, 0.4, -0.245], rotation: [0, 0, 90], radius: 0.01, length: 0.49, color: "#8a5a36", groups: []}
  front: {shape: capsule, position: [0, 0.4, 0.245], rotation: [0, 0, 90], radius: 0.01, length: 0.49, color: "#8a5a36", groups: []}
  leg1: {shape: capsule, position: [-0.245, 0.2, -0.245], radius: 0.01, length: 0.4, color: "#8a5a36", groups: []}
  leg2: {shape: capsule, position: [0.245, 0.2, -0.245], radius: 0.01, length: 0.4, color: "#8a5a36", groups: []}
  leg3: {shape: capsule, position: [-0.245, 0.2, 0.245], radius: 0.01, length: 0.4, color: "#8a5a36", groups: []}
  leg4: {shape: capsule, position: [0.245, 0.2, 0.245], radius: 0.01, length: 0.4, color: "#8a5a36", groups: []}
  spout: {shape: capsule, position: [0, 0.74, 0], radius: 0.042, length: 0.3, color: "#b8bcc2", groups: []}
