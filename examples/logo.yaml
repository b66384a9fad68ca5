# A logo crumbles to sand, and gathers again.
domain: {min: [-0.9, 0, -0.5], max: [0.9, 1, 0.5], friction: 0.8}
fps: 30
frames: 180
background: "#20242c"
floor: "#5a6270"
camera: {position: [0.35, 0.62, 1.75], target: [0, 0.33, 0]}
gravity:
  keyframes:
    - {time: 0.5, value: [0, 0, 0]}
    - {time: 1.2, value: [0, -5, 0]}
    - {time: 2.6, value: [0, -5, 0]}
    - {time: 3.6, value: [0, 0, 0]}
  ease: smooth
groups:
  sand:
    solver: pbd
    radius: [0.005, 0.006]
    sources:
      - {fill: image, file: logo.png, position: [0, 0.42, 0], size: 1.2, depth: 0.04}
forces:
  # A gust runs along the word from left to right.
  gust:
    type: turbulence
    strength: 7
    size: 0.12
    radius: 0.4
    position: {keyframes: [{time: 0.2, value: [-1, 0.42, 0]}, {time: 1.3, value: [0.9, 0.42, 0]}]}
    stop: 1.3
  gather:
    type: home
    start: 2.6
    strength: {keyframes: [{time: 2.6, value: 0}, {time: 4.6, value: 16}], ease: smooth}
  # Stirring lets the grains past each other.
  stir:
    type: turbulence
    size: 0.15
    start: 2.6
    stop: 5
    strength: {keyframes: [{time: 2.6, value: 0}, {time: 3.4, value: 6}, {time: 5, value: 0}], ease: smooth}
