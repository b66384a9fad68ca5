# Sparks that lose no energy, spread through a bumpy closed mesh 2 m across. They ignore each other.
# The walls are open and close round the mesh, so one that escaped would be lost, and fail the run.
domain: {min: [-1.01, -1.01, -1.01], max: [1.01, 1.01, 1.01], walls: open}
gravity: [0, 0, 0]
fps: 60
groups:
  sparks:
    solver: vfx
    radius: 0.001
    params: {restitution: 1, friction: 0}
    sources:
      - {fill: sphere, radius: 0.88, count: 1000000, speed: 5}
    style: {blend: additive, opacity: 0.2}
colliders:
  shell: {shape: mesh, model: bumpy_ball, triangles: 100000, visible: false}
# After the warm-up each spark has crossed the mesh several times.
bench: {count: 1000000, warmup: 60, frames: 120, energy_tolerance: 0.001}
