# Oil is let go beneath water. It rises in plumes, and ends on top.
dimensions: 2
domain: {max: [0.8, 0.45]}
fps: 30
frames: 180
background: "#eef1f2"
groups:
  liquid:
    solver: sph
    radius: 0.003
    params: {compressibility: 0.02}
    sources:
      - {fill: box, min: [0.1, 0], max: [0.7, 0.1], density: 800, viscosity: 0.08, color: "#f0b028"}
      - {fill: box, min: [0, 0], max: [0.1, 0.1]}
      - {fill: box, min: [0.7, 0], max: [0.8, 0.1]}
      - {fill: box, min: [0, 0.1], max: [0.8, 0.36]}
    style: {draw: surface, color: "#2a7fc0"}
