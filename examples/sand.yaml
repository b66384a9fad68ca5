# Sand is poured over an anvil, piles up on it, and spills onto the floor.
domain: {min: [-0.9, 0, -0.7], max: [0.9, 1, 0.7], friction: 0.8}
fps: 30
frames: 120
background: "#20242c"
floor: "#5a6270"
camera: {position: [0.65, 0.75, 1.55], target: [0, 0.27, 0]}
groups:
  sand:
    solver: pbd
    radius: [0.004, 0.0055]
    sources:
      - emit: cone
        direction: [0, -1, 0]
        angle: 0
        radius: 0.055
        speed: 0.8
        rate: 9000
        stop: 3.4
        keyframes: [{time: 0, position: [-0.12, 0.72, 0]}, {time: 3.4, position: [0.18, 0.72, 0.03]}]
    style: {color: radius, colormap: ["#b98a4e", "#e3c285", "#f2dfb4"]}
colliders:
  anvil: {shape: mesh, file: anvil.obj, rotation: [0, -12, 0], color: "#565b66", friction: 0.6}

