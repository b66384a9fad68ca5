# Five ranks of trees sway in gusts, while two balls and a kite brush through the nearest crowns.
dimensions: 2
domain: {min: [-6, -1], max: [38, 22], walls: open}
fps: 30
frames: 240
background: "#f3e3c8"
camera: {target: [16, 6.9], span: 15.4}
groups:
  far:
    solver: verlet
    radius: 0.11
    sources: [{generate: trees, count: 44, position: [16, 8.6], size: [36, 0.5], depth: 7, height: 2.6}]
    style: {color: shade, range: [0, 1], colormap: ["#c9cfb8", "#dcd6b4"], link_color: "#c4bfae"}
  distant:
    solver: verlet
    radius: 0.12
    sources: [{generate: trees, count: 30, position: [16, 6.3], size: [36, 0.7], depth: 8, height: 3.5}]
    style: {color: shade, range: [0, 1], colormap: ["#9fb596", "#c3c38e", "#d9b884"], link_color: "#a39a88"}
  middle:
    solver: verlet
    radius: 0.13
    sources: [{generate: trees, count: 20, position: [16, 3.6], size: [36, 0.9], depth: 9, height: 4.6}]
    style: {color: shade, range: [0, 1], colormap: ["#5f8f68", "#93a856", "#d0a24c"], link_color: "#74665a"}
  near:
    solver: verlet
    radius: 0.15
    sources: [{generate: trees, count: 7, position: [16, 0], size: [33, 0.6], depth: 10, height: 7}]
    style:
      color: shade
      range: [0, 1]
      colormap: ["#1f5a3a", "#4c8a35", "#d9a520", "#dc6a1c", "#a8281a"]
      link_color: "#3a2a20"
  grass:
    solver: verlet
    radius: 0.14
    sources:
      - {generate: trees, count: 500, position: [16, -0.3], size: [34, 1], depth: 2, height: 0.3,
         branch_angle: 14, trunk_stiffness: 30}
    style: {color: shade, range: [0, 1], colormap: ["#3d6b2f", "#8fa23c"], link_color: "#3d6b2f"}
forces:
  wind: {type: wind, velocity: [6, 0], strength: 0.8, gusts: 0.6, size: 6}
  eddies: {type: turbulence, strength: 2, size: 1.2}
colliders:
  hills: {shape: box, position: [16, 7.6], size: [44, 2.8], color: "#d9d8bc", groups: []}
  fields: {shape: box, position: [16, 5.2], size: [44, 3.2], color: "#bcc59c", groups: []}
  meadow: {shape: box, position: [16, 2.4], size: [44, 3.6], color: "#93ab74", groups: []}
  bank: {shape: box, position: [16, -0.5], size: [44, 2.4], color: "#5f8446", groups: []}
  ball: {shape: circle, radius: 0.9, position: [-1, 5.6], velocity: [3.2, 0], color: "#2f6f9f", groups: near}
  marble: {shape: circle, radius: 0.5, position: [31, 4.6], velocity: [-2.2, 0.1], color: "#f4f1ea", groups: near}
  kite:
    shape: polygon
    points: [[-1.1, 0], [0.3, -0.6], [0.9, 0], [0.3, 0.6]]
    color: "#c2304a"
    groups: near
    keyframes:
      - {time: 0, position: [8, 12], rotation: -35}
      - {time: 3, position: [16, 5.8], rotation: -10}
      - {time: 5.5, position: [24, 5.6], rotation: 15}
      - {time: 8, position: [31, 11], rotation: 45}
