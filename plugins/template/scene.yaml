# make && silt record scene.yaml --plugin-path . -o frames
dimensions: 2
domain: {min: [0, 0], max: [1.6, 0.9]}
groups:
  balls:
    solver: template
    radius: [0.008, 0.016]
    sources:
      - {fill: sphere, position: [0.5, 0.55], radius: 0.3, velocity: [1.5, 0]}
    style: {color: contacts, range: [-1, 6]}
