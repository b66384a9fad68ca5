# Sparks inside a closed mesh that bends and pulses. The walls are open and close round all that it
# sweeps, so one that escaped would be lost, and fail the run. To time the same mesh at rest, add
# --set colliders.shell.animation=null
domain: {min: [-1.31, -1.31, -1.31], max: [1.31, 1.31, 1.31], walls: open}
gravity: [0, 0, 0]
fps: 60
groups:
  sparks:
    solver: vfx
    radius: 0.001
    params: {restitution: 0.99, friction: 0} # at 1, the moving walls would speed them up without end
    sources:
      - {fill: sphere, radius: 0.88, count: 100000, speed: 5}
    style: {blend: additive, opacity: 0.4}
colliders:
  shell: {shape: mesh, model: bumpy_ball, triangles: 100000, animation: writhe, loop: true, visible: false}
bench: {count: 100000, warmup: 60, frames: 600, energy_tolerance: 10} # the walls do work on them
