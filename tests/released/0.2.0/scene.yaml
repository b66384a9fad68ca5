# The solvers that are new in this release, and its new kinds of source, collider, style and light.
domain: {min: [0, 0, 0], max: [1, 1, 1], slip: 0.5}
seed: 7
fps: 100
frames: 6
size: [64, 48]
floor: {color: "#808080", shadow_catcher: true}
exposure: {keyframes: [{time: 0, value: 0}, {time: 1, value: 1}], ease: smooth}
tonemap: filmic
bloom: 0.3
shutter: {open: 0.5, samples: 2}
groups:
  water:
    solver: flip
    radius: 0.01
    sources:
      - {fill: cylinder, position: [0.2, 0.06, 0.2], radius: 0.06, length: 0.1, velocity: [0, -3, 0]}
      - {emit: nozzle, position: [0.2, 0.3, 0.2], direction: [0, -1, 0], radius: 0.025, speed: 2}
    style: {draw: surface, clarity: 0.2, roughness: 0.1, ior: 1.4, scattering: 0.2}
  foam: {solver: foam, follows: water}
  snow:
    solver: mpm
    radius: 0.015
    params: {material: snow}
    sources: [{fill: sphere, position: [0.8, 0.06, 0.2], radius: 0.05, velocity: [0, -1, 0]}]
  rubber:
    solver: soft
    radius: 0.02
    params: {youngs_modulus: 20000, poisson_ratio: 0.3}
    sources: [{fill: box, min: [0.1, 0.01, 0.7], max: [0.22, 0.13, 0.82]}]
  sheet:
    solver: cloth
    radius: 0.025
    sources: [{generate: sheet, position: [0.7, 0.5, 0.7], size: 0.2}]
    pins: [{min: [0, 0, 0], max: [0.62, 1, 1], release: 0.5}]
  rockets:
    solver: vfx
    radius: 0.005
    sources: [{emit: sphere, position: [0.5, 0.8, 0.5], radius: 0.02, speed: 1, rate: 200, lifetime: 0.015}]
    style: {blend: additive, glow: 4, trail: 0.02}
  smoke:
    solver: vfx
    radius: 0.03
    sources: [{emit: particles, from: rockets, when: death, count: 2, speed: 0.2, lifetime: 1}]
    style: {lit: true, soft: 1, opacity: 0.5}
colliders:
  marble: {shape: sphere, position: [0.5, 0.1, 0.5], radius: 0.08, glass: true}
  drain: {shape: cylinder, position: [0.9, 0.02, 0.9], radius: 0.05, length: 0.04, remove: true, visible: false}
forces:
  air: {type: drag, strength: 0.1, start: 0.01, stop: 1}
probes:
  gauge: {type: height, position: [0.2, 0, 0.2]}
