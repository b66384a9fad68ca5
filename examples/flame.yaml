# A flame that loops, as a sprite for a game.
# silt record examples/flame.yaml -o flame.png --loop --sheet 8x6 --transparent
dimensions: 2
domain: {min: [-0.5, -0.2], max: [0.5, 1.3], walls: open}
gravity: [0, 2.6] # hot gas rises
fps: 25
frames: 48
period: 1.92 # so that it loops in the viewer too
size: [128, 192]
supersample: 2
background: "#08060a"
groups:
  flame:
    solver: vfx
    radius: [0.012, 0.03]
    sources:
      - {emit: sphere, position: [0, 0], radius: 0.12, speed: [0.15, 0.45], rate: 7000, lifetime: [0.3, 0.85]}
    style:
      blend: additive
      stretch: 0.05
      over_life:
        color: ["#ffe9a8", "#ffc040", "#ff8a18", "#f04c08", "#901800"]
        opacity: [0, 0.07, 0.08, 0.07, 0.04, 0]
        size: [0.8, 1.2, 1, 0.7, 0.3]
  embers:
    solver: vfx
    radius: [0.002, 0.0045]
    sources:
      - {emit: cone, position: [0, 0.1], radius: 0.1, angle: 35, speed: [0.4, 1.1], rate: 25, lifetime: [0.5, 0.8]}
    style:
      blend: additive
      stretch: 0.025
      over_life:
        color: ["#fff2cc", "#ffb347", "#ff5a10"]
        opacity: [0, 1, 1, 0]
forces:
  air: {type: drag, strength: 1.4}
  draught: {type: attractor, position: [0, 0.9], strength: 1.3}
  licks: {type: turbulence, strength: 2.4, size: 0.14, frequency: 8}
