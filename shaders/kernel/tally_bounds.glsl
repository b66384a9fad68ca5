// Stands between a kernel and the tally, whose last row is the engine's. See tally.h.
#ifndef SILT_TALLY_BOUNDS
#define SILT_TALLY_BOUNDS

int silt_tally_index(int j) {
    int size = silt_args.y;
    if (j >= 0 && j < size) {
        return j;
    }
    atomicMax(tally[size], uint(j));
    return size + 1;
}
#endif
