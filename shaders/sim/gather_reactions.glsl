// Packs the reaction records of the marked particles, four texels each, for the host.

void silt_run(int i) {
    int slot = nth_marked(i / 4, silt_args.x);
    result = i % 4 == 0 ? reaction0(slot) : i % 4 == 1 ? reaction1(slot) : i % 4 == 2 ? reaction2(slot) : reaction3(slot);
}
