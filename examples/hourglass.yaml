# An hourglass runs for a while, and is turned over. Colour shows where each grain began.
dimensions: 2
domain: {min: [-0.62, -0.62], max: [0.62, 0.62]}
size: [900, 900]
fps: 30
frames: 240
groups:
  sand:
    solver: pbd
    radius: [0.0022, 0.0034]
    sources:
      - {fill: circle, position: [0, 0.31], radius: 0.215, count: 3600}
    style:
      color: id
      colormap: ["#e9c98c", "#b5552d", "#f0dcae", "#c98a3c", "#8a3b22", "#f0dcae", "#d9a354"]
colliders:
  glass:
    shape: polygon
    container: true
    color: "#8fb4c4"
    friction: 0.2
    points: [[0.028, 0], [0.05, 0.04], [0.16, 0.14], [0.225, 0.24], [0.25, 0.35], [0.25, 0.54],
             [-0.25, 0.54], [-0.25, 0.35], [-0.225, 0.24], [-0.16, 0.14], [-0.05, 0.04], [-0.028, 0],
             [-0.05, -0.04], [-0.16, -0.14], [-0.225, -0.24], [-0.25, -0.35], [-0.25, -0.54],
             [0.25, -0.54], [0.25, -0.35], [0.225, -0.24], [0.16, -0.14], [0.05, -0.04]]
    keyframes: [{time: 4.5, rotation: 0}, {time: 6, rotation: 180}]
