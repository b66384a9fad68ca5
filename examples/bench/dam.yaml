# A column of 87 x 131 x 87 particles at a pitch of 0.02 collapses in a box, with a support of 0.04
# and a step of 1 ms. It is timed once the front has reached the far wall.
domain: {max: [3.64, 3.64, 3.64]}
gravity: [0, -2.69, 0]
fps: 50
groups:
  dam:
    solver: sph
    radius: 0.01
    params: {substeps: 20, sound_speed: 20, support: 2}
    sources:
      - {fill: box, min: [0, 0, 0], max: [1.7401, 2.6201, 1.7401]}
    style: {color: speed}
bench: {count: 991539, warmup: 52, frames: 15, limits: {peak_compression: 0.1}}
