# A cutting torch sweeps along an anvil. Sparks bounce off it, skid over the floor and cool.
domain: {min: [-2.5, 0, -2], max: [2.5, 2.5, 2], walls: open}
frames: 150
background: "#14141a"
tonemap: filmic
bloom: 0.8
camera: {position: [0.75, 0.85, 1.9], target: [0, 0.36, 0]}
groups:
  sparks:
    solver: vfx
    radius: [0.0004, 0.0012]
    params: {restitution: 0.45, friction: 0.15}
    sources:
      - emit: cone
        direction: [0.35, -1, 0.1]
        angle: 9
        speed: [2.5, 6]
        rate: 9000
        lifetime: [0.5, 1.8]
        keyframes:
          - {time: 0, position: [-0.45, 0.85, 0]}
          - {time: 1.6, position: [0.1, 0.9, -0.02]}
          - {time: 3.2, position: [-0.45, 0.85, 0]}
        loop: true
    style:
      blend: additive
      stretch: 0.016
      glow: 3
      over_life:
        color: ["#fff2cc", "#ffb347", "#ff7a1a", "#e03c08", "#701000"]
        opacity: [0.4, 0.7, 0.6, 0.3, 0]
        size: [1, 1.2, 1, 0.7]
colliders:
  anvil: {shape: mesh, file: anvil.obj, rotation: [0, -12, 0], color: "#5a5e68"}
  floor: {shape: plane, friction: 0.35, color: "#2c2c32"}
forces:
  air: {type: drag, strength: 0.6}
  draught: {type: turbulence, strength: 2, size: 0.3}
