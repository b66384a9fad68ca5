# A ball of water falls into a pool. Try `silt view` on it, and change the solver in mid-splash.
domain: {max: [1.2, 1.3, 0.8]}
fps: 30
frames: 75
background: "#7f97ac"
floor: "#d8d6d0"
camera: {position: [1.3, 1.2, 2.4], target: [0.6, 0.35, 0.4]}
groups:
  water:
    solver: dfsph
    radius: 0.011
    sources:
      - {fill: box, max: [1.2, 0.18, 0.8]}
      - {fill: sphere, position: [0.55, 0.8, 0.4], radius: 0.17, color: "#e0457b"}
    style: {draw: surface}
