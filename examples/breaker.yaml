# A paddle sends a wave up a beach, where it breaks over boulders.
domain: {max: [5, 2, 1.6]}
fps: 30
frames: 150
background: "#7f97ac"
floor: "#d8d6d0"
light: [0.3, 0.8, 0.4]
camera: {position: [5.3, 1.7, 3.9], target: [2.9, 0.4, 0.8]}
groups:
  sea:
    solver: flip
    radius: 0.0125
    sources:
      - {fill: box, min: [0.1, 0, 0], max: [5, 0.42, 1.6]}
    style: {draw: surface, color: "#4aa8b8", clarity: 0.4}
  foam: {solver: foam, follows: sea}
colliders:
  paddle:
    shape: box
    size: [1.4, 2.4, 2]
    visible: false
    keyframes:
      - {time: 0, position: [-0.6, 1, 0.8]}
      - {time: 0.15, position: [-0.5, 1, 0.8]}
      - {time: 0.65, position: [0.35, 1, 0.8]}
      - {time: 0.8, position: [0.45, 1, 0.8]}
      - {time: 3, position: [0.45, 1, 0.8]}
      - {time: 5, position: [-0.6, 1, 0.8]}
  beach: {shape: box, size: [3.4, 0.6, 1.6], position: [3.5, -0.05, 0.8], rotation: [0, 0, 9.5], color: "#cdb98f"}
  stack: {shape: mesh, file: boulder.obj, position: [3.5, 0.42, 0.6], scale: [0.55, 0.85, 0.6], color: "#6f6a66"}
  boulder: {shape: mesh, file: boulder.obj, position: [3.9, 0.4, 1.2], rotation: [40, 70, 0], scale: 0.42, color: "#7d7770"}
