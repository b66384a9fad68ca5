# Rockets that burst into stars, which shed glitter and crackle as they die.
dimensions: 3
fps: 60
frames: 420
domain: {min: [-150, 0, -150], max: [150, 200, 150], walls: open}
background: "#03040c"
bloom: 1
camera: {position: [0, 38, 125], target: [0, 46, 0], fov: 36}

forces:
  - {type: drag, strength: 1.5, groups: stars}
  - {type: drag, strength: 5, groups: [glitter, crackle]}

groups:
  rockets:
    solver: vfx
    radius: 0.22
    style: {blend: additive, trail: 0.25, over_life: {color: ["#fff0d0", "#ffb060"]}}
    sources:
      - {emit: cone, position: [-26, 1, 0], angle: 9, speed: [34, 40], lifetime: [1.7, 2.1],
         color: "#ff5040", bursts: [{time: 0, count: 1}], period: 1.7}
      - {emit: cone, position: [0, 1, -8], angle: 9, speed: [38, 44], lifetime: [1.8, 2.2],
         color: "#ffd070", bursts: [{time: 0.3, count: 1}], period: 2.1}
      - {emit: cone, position: [26, 1, 0], angle: 9, speed: [32, 38], lifetime: [1.6, 2],
         color: "#58a8ff", bursts: [{time: 0.6, count: 1}], period: 1.5}
      - {emit: cone, position: [8, 1, 12], angle: 20, speed: [26, 30], lifetime: [1.3, 1.6],
         color: "#70ff98", bursts: [{time: 1.2, count: 1}], period: 2.6}

  # Each takes the colour of its rocket.
  stars:
    solver: vfx
    radius: 0.2
    style: {blend: additive, trail: 0.45, over_life: {opacity: [1, 1, 1, 0.7, 0]}}
    sources:
      - {emit: particles, from: rockets, when: death, count: 220, speed: [30, 33], inherit: 0.4,
         lifetime: [1.4, 2]}

  glitter:
    solver: vfx
    radius: 0.07
    style: {blend: additive, color: "#ffc880", over_life: {opacity: [0.9, 0.5, 0]}}
    sources:
      - {emit: particles, from: rockets, rate: 250, speed: [0, 5], inherit: 0.1,
         lifetime: [0.3, 0.9], inherit_color: 0}
      - {emit: particles, from: stars, rate: 10, speed: [0, 1.5], inherit: 0.1,
         lifetime: [0.4, 1], inherit_color: 0.5}

  crackle:
    solver: vfx
    radius: 0.09
    style: {blend: additive, color: "#ffffff", stretch: 0.03, over_life: {opacity: [1, 0]}}
    sources:
      - {emit: particles, from: stars, when: death, count: 6, speed: [4, 9], lifetime: [0.15, 0.4],
         inherit_color: 0.3}
