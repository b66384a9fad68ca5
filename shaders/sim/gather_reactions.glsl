// Packs the hit records of the marked particles, four texels each, for the host.

void silt_run(int i) {
    int slot = nth_marked(i / 4, silt_args.x);
    result = i % 4 == 0 ? hit0(slot) : i % 4 == 1 ? hit1(slot) : i % 4 == 2 ? hit2(slot) : hit3(slot);
}
