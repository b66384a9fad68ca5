"""Records the solver of soft_balls.py. Usage: drop_soft_balls.py [DIRECTORY or VIDEO] [FRAMES]"""

import sys

import silt
from soft_balls import soft

output = sys.argv[1] if len(sys.argv) > 1 else "soft_balls"
frames = int(sys.argv[2]) if len(sys.argv) > 2 else 120

with silt.World(dimensions=2, domain={"max": [1.6, 0.9]}, size=[640, 360]) as world:
    balls = world.add_group("balls", soft, radius=[0.008, 0.016])
    balls.add_source(fill="circle", position=[0.5, 0.55], radius=0.3, velocity=[1.5, 0])
    balls.set_style(color="contacts", range=[-1, 6])
    world.record(output, frames)
    print(f"{len(balls)} balls touch {balls['contacts'].mean():.2f} others each")
