# A thread of honey falls on a plate, buckles, and coils like a rope.
domain: {max: [0.1, 0.12, 0.1]}
fps: 60
frames: 240
background: "#7f97ac"
floor: "#e6e2da"
light: [0.4, 0.8, 0.5]
camera: {position: [0.13, 0.085, 0.21], target: [0.05, 0.04, 0.05]}
groups:
  honey:
    solver: dfsph
    radius: 0.0006
    params: {density: 1400, viscosity: 60}
    sources:
      - {emit: nozzle, position: [0.05, 0.1, 0.05], direction: [0, -1, 0], radius: 0.004, speed: 0.25, stop: 3}
    style: {draw: surface, color: "#e0951a", clarity: 0.008, ior: 1.5, scattering: 0.2}
