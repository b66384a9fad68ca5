// The compute backend's sort: a counting sort, made stable.
//
//   count  Each particle takes a ticket in its cell with atomicAdd.
//   scan   The counts become first slots. See scan_cells.glsl.
//   place  Each particle writes its old slot where its ticket says.
//   route  Tickets go by thread timing, so each particle's real place in its cell is its rank
//          among the old slots there.

#ifdef SILT_STEP_count
void silt_run(int i) {
    int key = SILT_KEY_OF(i);
    ticket = uvec2(key, atomicAdd(counts[key], 1u));
}
#endif

// Where the order of the removed matters, each takes as its ticket the number of them before it.
#ifdef SILT_STEP_line_up
void silt_run(int i) {
    uvec2 word = marks(i >> 5);
    uint living = word.x >> uint(i & 31);
    if ((living & 1u) == 0u) {
        ticket[i].y = uint(i) - word.y + uint(silt_count_bits(living));
    }
}
#endif

#ifdef SILT_STEP_place
void silt_run(int i) {
    uvec2 held = ticket(i);
    silt_target = int(start(int(held.x)) + held.y);
    order = uint(i);
}
#endif

#ifdef SILT_STEP_route
// The removed go by their tickets, as there may be very many.
int silt_route(int i) {
    uvec2 held = ticket(i);
    int key = int(held.x);
    int first = int(start(key));
    silt_target = first + int(held.y);
    if (key < silt_table_size()) {
        int end = int(start(key + 1));
        if (end - first > 1) {
            silt_target = first;
            for (int slot = first; slot < end; slot++) {
                silt_target += int(order(slot) < uint(i));
            }
        }
    }
    return i;
}
#endif
