// Negates the radius of each particle whose id is in a sorted list.

void silt_run(int i) {
    int at = 0;
    SILT_SEARCH(at, silt_args.x - 1, removed(k) < id(i))
    result = place(i);
    result.w = removed(at) == id(i) ? -abs(result.w) : result.w;
}
