// The index of the living particle with this id, or -1. The slots are in order of id, so from any
// particle i it is a known number of slots away, unless some between have been removed.
int silt_find(int wanted, int i, int slots) {
    int j = clamp(i + wanted - int(silt_column2(i)), 0, slots - 1);
    if (wanted >= 0 && silt_column2(j) != uint(wanted)) {
        j = 0;
        SILT_SEARCH(j, slots - 1, silt_column2(k) < uint(wanted))
    }
    return wanted >= 0 && silt_column2(j) == uint(wanted) && silt_is_alive(silt_column0(j)) ? j : -1;
}

#define find(wanted, i) silt_find(wanted, i, silt_count)
