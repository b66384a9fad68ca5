# Fish that start out every which way gather into schools, and stream round two rocks.
dimensions: 2
domain: {max: [16, 9], walls: periodic}
fps: 30
frames: 300
background: "#06202e"
groups:
  fish:
    solver: boids
    radius: 0.018
    params: {speed: 1.5, sight: 16, cohesion: 2}
    sources: [{fill: box, count: 8000, speed: 1.5}]
    style: {color: vx, range: [-1.5, 1.5], colormap: ["#ff9f43", "#f3f6f4", "#48dbfb"], stretch: 0.06}
colliders:
  - {shape: circle, position: [5, 5.5], radius: 0.9, color: "#27495a"}
  - {shape: circle, position: [11.5, 3], radius: 1.3, color: "#27495a"}
