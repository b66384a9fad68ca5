# A fire throws up embers and a column of smoke, which the sun lights from one side.
domain: {min: [-3, 0, -3], max: [3, 5, 3], walls: open}
gravity: [0, 0.9, 0] # hot gas rises
fps: 30
frames: 150
background: "#3a4a60"
floor: "#8a8478"
light: [-0.9, 0.6, 0.3]
tonemap: filmic
bloom: 0.6
camera: {position: [0.6, 1.1, 4.4], target: [0.2, 1.05, 0]}
groups:
  smoke:
    solver: vfx
    radius: [0.03, 0.07]
    sources:
      - {emit: cone, position: [0, 0.45, 0], direction: [0, 1, 0], radius: 0.18, angle: 15, speed: [0.4, 1], rate: 4000, lifetime: [2.2, 3]}
    style: {lit: true, soft: true, color: "#b4b0ac", over_life: {size: [0.8, 1.8, 2.4, 2.8], opacity: [0, 0.3, 0.24, 0.16, 0.1, 0.05, 0]}}
  flames:
    solver: vfx
    radius: [0.02, 0.05]
    sources:
      - {emit: cone, position: [0, 0.03, 0], direction: [0, 1, 0], radius: 0.2, angle: 8, speed: [0.7, 1.7], rate: 3000, lifetime: [0.25, 0.7]}
    style:
      blend: additive
      soft: true
      stretch: 0.06
      over_life: {color: ["#ffc860", "#ff8a18", "#f04c08", "#901800"], opacity: [0.1, 0.3, 0.2, 0]}
  embers:
    solver: vfx
    radius: [0.001, 0.003]
    sources:
      - {emit: cone, position: [0, 0.1, 0], direction: [0, 1, 0], radius: 0.15, angle: 35, speed: [1, 3], rate: 120, lifetime: [0.6, 1.5]}
    style: {blend: additive, stretch: 0.025, glow: 8, color: "#ff8828", over_life: {opacity: [1, 1, 0]}}
forces:
  air: {type: drag, strength: 1.1}
  eddies: {type: turbulence, strength: 1.8, size: 0.35}
