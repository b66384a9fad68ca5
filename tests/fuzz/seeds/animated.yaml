dimensions: 2
preroll: 0.1
gravity: {keyframes: [{time: 0, value: [0, -9]}, {time: 0.2, value: [4, -3]}, {time: 0.3, value: [0, -9]}], ease: smooth, loop: true}
background: {keyframes: [{time: 0, value: "#102030"}, {time: 1, value: [1, 0.5, 0]}]}
camera: {keyframes: [{time: 0, span: 1}, {time: 1, span: 2}], ease: linear, loop: true}
groups:
  a:
    solver: vfx
    params: {restitution: {keyframes: [{time: 0.05, value: 0.1}, {time: 0.15, value: 0.9}]}}
    style: {opacity: {keyframes: [{time: 0, value: 1}, {time: 0.4, value: 0.2}]}}
    sources:
      - {fill: box, min: [0.1, 0.1], max: [0.3, 0.2], velocity: [1, 0]}
      - emit: cone
        position: {keyframes: [{time: 0, value: [0.3, 0.7]}, {time: 0.1, value: [0.6, 0.7]}], ease: step}
        rate: {keyframes: [{time: 0, value: 100}, {time: 0.3, value: 900}]}
        speed: {keyframes: [{time: 0, value: 1}, {time: 0.3, value: [2, 3]}]}
colliders:
  ball: {shape: circle, radius: 0.1, position: [0.4, 0.15], scale: {keyframes: [{time: 0, value: 0}, {time: 0.3, value: 1.5}]}}
  lid: {shape: box, size: [0.4, 0.02], position: [0.5, 0.9], remove: true}
forces:
  back: {type: home, strength: 20, start: 0.2}
  swirl: {type: turbulence, stop: 0.25, frequency: {keyframes: [{time: 0, value: 1}, {time: 0.2, value: 5}]}}
  gale: {type: wind, gusts: 0.5, velocity: {keyframes: [{time: 0, value: [1, 0]}, {time: 0.3, value: [0, 3]}]}}
