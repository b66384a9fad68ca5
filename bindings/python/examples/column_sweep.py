"""A collapsing column of water at three resolutions, against Martin and Moyce's experiment of 1952.

Usage: column_sweep.py [PICTURE]
"""

import math
import sys

import matplotlib.pyplot as plt
import numpy as np
import silt

WIDTH = 0.05715  # m; the column is twice as high
RATE = math.sqrt(2 * 9.81 / WIDTH)  # makes time dimensionless
TIMES = [0.41, 0.84, 1.19, 1.63, 1.98, 2.32, 2.65, 2.98, 3.33]
FRONTS = [1.11, 1.22, 1.44, 1.89, 2.33, 2.78, 3.22, 3.67, 4.11]  # in widths


def collapse(across: int) -> tuple[list[float], list[float]]:
    """The front over time, with this many particles across the column."""
    radius = WIDTH / across / 2
    times, fronts = [], []
    with silt.World(dimensions=2, domain={"max": [0.5, 0.2]}, fps=10 * RATE) as world:
        water = world.add_group("water", "sph", radius=radius)
        water.add_source(fill="box", max=[1.0001 * WIDTH, 2.0001 * WIDTH])
        while world.time * RATE < TIMES[-1] + 0.1:
            times.append(world.time * RATE)
            fronts.append((water["position"][:, 0].max() + radius) / WIDTH)
            world.step()
    return times, fronts


figure, axes = plt.subplots(layout="constrained")
for across in (8, 16, 24):
    times, fronts = collapse(across)
    ahead = np.interp(TIMES, times, fronts) / FRONTS - 1
    print(f"{across} across: the front is {ahead.min():+.1%} to {ahead.max():+.1%} ahead")
    axes.plot(times, fronts, label=f"sph, {across} particles across")
axes.plot(TIMES, FRONTS, "kx", label="Martin and Moyce 1952")
axes.set(xlabel=r"time, $t \sqrt{2g/a}$", ylabel="front, $x/a$", title="A column of width $a$")
axes.legend()
figure.savefig(sys.argv[1] if len(sys.argv) > 1 else "column_sweep.png")
