// From a position to a cell, and from a cell to its key in the table. See grid.h.

// What lies outside the domain belongs to the cell at its edge.
ivec3 silt_cell_of(vec4 place) {
    vec3 scaled = silt_vec3(vec(place) - world.domain_min) * world.silt_cell_scale.xyz;
    return ivec3(clamp(scaled, vec3(0.0), vec3(world.silt_last_cell.xyz)));
}

int silt_table_size() { return int(world.silt_stride.w) + 1; }

int silt_key_of(ivec3 cell) {
    uvec3 terms = uvec3(cell) * world.silt_stride.xyz;
    return int((uint(cell.x) + terms.y + terms.z) & world.silt_stride.w);
}

bool silt_is_large(vec4 place) { return place.w > world.silt_cell_scale.w; }

// The removed sort after every cell.
int silt_sort_key(vec4 place) {
    return !silt_is_alive(place) ? silt_table_size() : silt_is_large(place) ? 0 : silt_key_of(silt_cell_of(place));
}

// The rows of cells round a large particle make a square, of this many on either side of its own.
int silt_large_rows() {
    int side = 2 * world.silt_large_rows_aside + 1;
    return DIMENSIONS == 2 ? side : side * side;
}

// An anchor is the place at which a particle was listed. See gl/neighbors/lists.h.
bool silt_is_stray(vec4 anchor) { return anchor.w < 0.0; }

// In place of the first slot of a particle's first run, if its list has no room for them all.
const uint SILT_UNLISTED = 0xffffffffu;
