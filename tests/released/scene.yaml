# Every built-in solver, and every kind of source, collider, force and style.
dimensions: 3
domain: {min: [0, 0, 0], max: [1, 1, 1], walls: [closed, closed, periodic], restitution: 0.5, friction: 0.3}
gravity: [0, -9.81, 0]
seed: 7
fps: 200
frames: 8
size: [64, 48]
supersample: 2
background: "#102030"
transparent: false
floor: "#808080"
light: [0.2, 1, 0.3]
shadows: true
camera: {target: [0.5, 0.3, 0.5], projection: perspective, fov: 40, keyframes: [{time: 0, position: [0.5, 1, 2.5]}, {time: 1, position: [1, 1, 2.5]}]}
groups:
  balls:
    solver: elastic
    params: {restitution: 0.9}
    sources: [{file: particles.csv, group: balls}]
    style: {draw: points, color: speed, colormap: magma, range: [0, 2]}
  sand:
    solver: pbd
    radius: [0.015, 0.02]
    touches: balls
    sources: [{fill: sphere, position: [0.2, 0.1, 0.2], radius: 0.08, count: 12, velocity: [0.5, 0, 0], velocity_spread: 0.1}]
  water:
    solver: sph
    radius: 0.02
    params: {viscosity: 0.01}
    sources: [{fill: box, min: [0.8, 0, 0.4], max: [0.92, 0.12, 0.52], density: 900, color: "#3080c0"}]
    style: {draw: surface, clarity: 0.2}
  tree:
    solver: verlet
    sources: [{generate: trees, depth: 3, height: 0.4, position: [0.5, 0, 0.8]}]
    style: {link_color: "#604020"}
  sparks:
    solver: vfx
    radius: 0.003
    mass: 0.001
    sources:
      - {emit: cone, position: [0.5, 0.5, 0.5], direction: [0, -1, 0], angle: 20, speed: [4, 6], rate: 400, lifetime: [0.5, 1]}
      - {emit: sphere, position: [0.2, 0.8, 0.5], radius: 0.05, speed: 1, bursts: [{time: 0.01, count: 3}]}
    style: {blend: additive, opacity: 0.8, stretch: 0.01, over_life: {color: ["#ffffff", "#ff4000"], size: [1, 2], opacity: [1, 0]}}
colliders:
  rock: {shape: mesh, model: bumpy_ball, triangles: 80, scale: [0.1, 0.08, 0.1], position: [0.5, 0.3, 0.5], solid: true, measure: true}
  crate: {shape: box, size: [0.1, 0.1, 0.1], position: [0.2, 0.5, 0.8], rotation: [0, 30, 0], mass: 1, groups: [sand]}
  bar: {shape: capsule, radius: 0.02, length: 0.2, holdout: true, keyframes: [{time: 0, position: [0.8, 0.8, 0.2]}, {time: 1, position: [0.6, 0.8, 0.2]}], loop: true}
  lid: {shape: plane, position: [0, 0.99, 0], rotation: [180, 0, 0], visible: false}
forces:
  air: {type: drag, strength: 0.1}
  swirl: {type: turbulence, strength: 0.5, size: 0.3, groups: sparks}
