// Shares a large particle's search among threads. Each takes one row of the ball of cells round it, and trims that
// to the slots from its first neighbour to its last. A row that crosses the end of the table is two spans. Neither
// includes key 0.
//
// Most spans are empty, so a second pass links each place in the array to the next that is not.

#ifdef SILT_STEP_find
uvec2 trimmed_span(vec4 own, float reach, int first_key, int end_key) {
    uvec2 span = uvec2(0u);
    int end = int(silt_cell_start(max(end_key, 1)));
    for (int j = int(silt_cell_start(max(first_key, 1))); j < end; j++) {
        if (silt_is_within(own, silt_column0(j), 0.0, reach)) {
            span = uvec2(span.y == 0u ? uint(j) : span.x, j + 1);
        }
    }
    return span;
}

void silt_run(int element) {
    int row = element % silt_large_rows();
    vec4 own = silt_column0(element / silt_large_rows());
    int side = 2 * world.silt_large_rows_aside + 1;
    ivec2 aside = ivec2(row % side, DIMENSIONS == 2 ? world.silt_large_rows_aside : row / side) - world.silt_large_rows_aside;

    float reach = (world.silt_reach_slope * (own.w + world.silt_cell_scale.w) + world.silt_least_reach) * 1.000001;
    vec3 cells = reach * world.silt_cell_scale.xyz + 0.005;
    vec2 gap = vec2(max(abs(aside) - 1, 0)) / cells.yz;
    float chord = cells.x * sqrt(max(1.0 - dot(gap, gap), 0.0));
    int half_row = min(int(ceil(chord)), world.silt_large_rows_aside);
    int key = silt_key_of(silt_cell_of(own) + ivec3(-half_row, aside));
    int end_key = key + (silt_is_large(own) && chord > 0.0 ? 2 * half_row + 1 : 0);
    spans = uvec4(trimmed_span(own, reach, key, min(end_key, silt_table_size())),
                  trimmed_span(own, reach, 0, end_key - silt_table_size()));
}
#else
const int LONGEST_LINK = 64;

// A first slot, an end, and the place to go on from.
void silt_run(int place) {
    int places = 2 * silt_large_rows();
    int end = min(place + LONGEST_LINK, (place / places + 1) * places);
    uvec2 span;
    do {
        span = (place & 1) == 0 ? spans(place >> 1).xy : spans(place >> 1).zw;
    } while (++place < end && span.x == span.y);
    link = uvec4(span, place, 0);
}
#endif
