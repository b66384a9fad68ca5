# A dam breaks over two piers, and the water turns white with spray, foam and bubbles.
domain: {max: [3.2, 1.8, 1]}
fps: 30
frames: 120
background: "#5d7488"
floor: "#8c8a84"
light: [0.3, 0.8, 0.3]
bloom: 0.2
tonemap: filmic
camera: {position: [-0.5, 1.5, 3], target: [1.4, 0.35, 0.5]}
groups:
  water:
    solver: flip
    radius: 0.008
    sources:
      - {fill: box, min: [2.1, 0, 0], max: [3.2, 0.7, 1]}
    style: {draw: surface, color: "#2f8f9d", clarity: 0.25}
  foam: {solver: foam, follows: water}
colliders:
  near: {shape: box, position: [1.2, 0.2, 0.7], size: [0.16, 0.4, 0.16], rotation: [0, 45, 0], color: "#6f6a66"}
  far: {shape: box, position: [0.8, 0.1, 0.3], size: [0.2, 0.2, 0.35], color: "#6f6a66"}
