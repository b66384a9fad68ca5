# A column of layered sand collapses.
domain: {min: [-0.9, 0, -0.9], max: [0.9, 0.9, 0.9]}
fps: 60
frames: 70
background: "#20242c"
floor: "#5a6270"
camera: {position: [0.6, 0.7, 1.35], target: [0, 0.15, 0]}
groups:
  sand:
    solver: mpm
    radius: 0.004
    params: {material: sand}
    sources:
      - {fill: box, min: [-0.1, 0, -0.1], max: [0.101, 0.129, 0.101], color: "#7a4a32"}
      - {fill: box, min: [-0.1, 0.128, -0.1], max: [0.101, 0.257, 0.101], color: "#f2dfb4"}
      - {fill: box, min: [-0.1, 0.256, -0.1], max: [0.101, 0.385, 0.101], color: "#c4562f"}
      - {fill: box, min: [-0.1, 0.384, -0.1], max: [0.101, 0.513, 0.101], color: "#e3b865"}
