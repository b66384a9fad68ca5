#!/usr/bin/env bash
# Times silt's pile and LAMMPS's gran/hooke on the same 100,000 settled grains, back to back.
# It needs Debian's lammps. Usage, from the repository's root: compare-lammps.sh [WORK_DIRECTORY]
set -euo pipefail
declare -r work=${1:-build/lammps}
declare -ra pile=(examples/bench/pile.yaml --count 100000)

build/silt run "${pile[@]}" --frames 50:50 --export "$work/pile_%d.csv" --skip-existing
build/silt bench "${pile[@]}" --backend compute --set bench.warmup=2 --set bench.frames=3 \
    --set "groups.pile.sources=[{file: '$work/pile_50.csv'}]"

# The spring gives about the same overlap, and the step is a fiftieth of a collision.
awk -F, 'NR > 1 { rows = rows sprintf("%d 1 %g 1600 %s %s %s\n", NR - 1, 2 * $9, $3, $4, $5) }
    END { printf "pile\n\n%d atoms\n1 atom types\n\n0 0.929 xlo xhi\n0 0.929 ylo yhi\n0 0.929 zlo zhi\n\nAtoms\n\n%s", NR - 1, rows }' \
    "$work/pile_50.csv" > "$work/pile.data"
OMP_NUM_THREADS=1 lmp -log none <<INPUT | awk '/^Loop time/ { rate = $9 * $12 / $4 / 1e6 }
    END { printf "LAMMPS gran/hooke, one thread\n  %9.1f million particle-steps a second\n", rate }'
units si
atom_style sphere
boundary f f f
comm_modify vel yes
newton off
read_data $work/pile.data
neighbor 0.0008 bin
pair_style gran/hooke 300 NULL 500 NULL 0.02 0
pair_coeff * *
timestep 5e-5
fix move all nve/sphere
fix fall all gravity 9.81 vector 0 -1 0
fix x all wall/gran hooke 300 NULL 500 NULL 0.02 0 xplane 0 0.929
fix y all wall/gran hooke 300 NULL 500 NULL 0.02 0 yplane 0 0.929
fix z all wall/gran hooke 300 NULL 500 NULL 0.02 0 zplane 0 0.929
run 200
run 300
INPUT
