# A creature wades through a pool. Its file has a skin, bones and a walk of one stride, which loops
# while `velocity` carries it along.
domain: {max: [2.2, 0.9, 0.8]}
fps: 30
frames: 100
background: "#7f97ac"
floor: "#d8d6d0"
light: [0.3, 0.8, 0.4]
camera: {position: [1.85, 0.95, 2.05], target: [1.1, 0.2, 0.4]}
groups:
  water:
    solver: flip
    radius: 0.006
    sources:
      - {fill: box, max: [2.2, 0.21, 0.8]}
    style: {draw: surface, clarity: 0.4}
colliders:
  wader:
    {shape: mesh, file: wader.gltf, animation: walk, loop: true, solid: true, position: [0.2, 0, 0.4],
     velocity: [0.55, 0, 0], color: "#d9822b"}
