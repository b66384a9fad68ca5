# A tap runs at 0.12 litres a second onto a ball in a small basin, and is then shut.
domain: {max: [0.14, 0.2, 0.1]}
fps: 60
frames: 240
background: "#7f97ac"
floor: "#d8d6d0"
light: [0.3, 0.8, 0.4]
camera: {position: [0.2, 0.17, 0.36], target: [0.07, 0.07, 0.05]}
groups:
  water:
    solver: dfsph
    radius: 0.00125
    sources:
      - {emit: nozzle, position: [0.06, 0.124, 0.05], direction: [0, -1, 0], radius: 0.008, flow: 0.00012, stop: 3}
    style: {draw: surface, clarity: 0.03}
colliders:
  spout: {shape: capsule, position: [0.06, 0.143, 0.05], radius: 0.01, length: 0.034, color: "#b8bcc2", groups: []}
  pipe: {shape: capsule, position: [-0.04, 0.16, 0.05], rotation: [0, 0, 90], radius: 0.01, length: 0.2, color: "#b8bcc2", groups: []}
  ball: {shape: sphere, position: [0.068, 0.022, 0.05], radius: 0.022, color: "#d8382e"}
