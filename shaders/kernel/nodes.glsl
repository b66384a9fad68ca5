// Going from node to node. A step to one that is missing gives a node whose fields are all zero.

#if defined(SILT_ON_LATTICE) && !defined(SILT_TRANSFER)
#define lattice_level silt_args.z
int silt_first_row(int level) { return int(silt_extents(SILT_LEVEL_COUNTS + level).x); }
#else
#define lattice_level 0
int silt_first_row(int level) { return 0; }
#endif

#define lattice_cells ivec(silt_lattice.cells)
#define lattice_spacing (vec(silt_lattice.spacing) * float(1 << lattice_level))

int silt_block_word(int level, int node, int word) {
    return int(silt_blocks((silt_first_row(level) + (node >> 6)) * SILT_ROW + word));
}

ivec silt_stored(int level, int node) {
    ivec block = ivec(0);
    for (int axis = 0; axis < DIMENSIONS; axis++) {
        block[axis] = silt_block_word(level, node, SILT_COORDINATES + axis);
    }
    return SILT_WIDTH * block + silt_local(node);
}

int silt_near(int level, int node, ivec step) {
    ivec to = silt_local(node) + step;
    ivec side = (to >> SILT_SHIFT) * abs(step); // which tells the compiler of the axes that have no step
    if (any(SILT_PERIODIC)) {
        ivec from = silt_stored(level, node);
        to = silt_wrap(from + step, silt_stored_cells(level));
        side = step * ivec(notEqual(to >> SILT_SHIFT, from >> SILT_SHIFT));
    }
    return silt_node_in(silt_block_word(level, node, silt_dot(side + 1, ivec3(1, 3, 9))), to);
}

bool node_exists(int n) { return n >= 64; }

// Each component of the step is -1, 0 or 1.
int node_near(int n, ivec step) { return silt_near(lattice_level, n, step); }

// At level 0. It is from 0 to lattice_cells - 1 within the domain.
ivec node_cell(int n) { return silt_stored(0, n) - SILT_MARGIN; }

vec node_position(int n) {
    vec in_cells = (vec(silt_stored(lattice_level, n)) + 0.5) * float(1 << lattice_level) - vec(SILT_MARGIN);
    return world.domain_min + in_cells * vec(silt_lattice.spacing);
}

#ifdef SILT_ON_LATTICE
// The last block before a periodic wall may have room for more nodes than there are.
bool silt_is_node(int n) {
    return node_exists(n) && (!any(SILT_PERIODIC) || all(lessThan(silt_stored(lattice_level, n), silt_stored_cells(lattice_level))));
}

int finer_near(int n, ivec step) { return silt_near(lattice_level - 1, n, step); }
int coarser_near(int n, ivec step) { return silt_near(lattice_level + 1, n, step); }

// The node of the next coarser level whose cell holds this one's.
int parent_of(int n) {
    int block = silt_block_word(lattice_level, n, SILT_PARENT);
    return silt_node_in(block >> 3, SILT_WIDTH / 2 * silt_corner(block) + (silt_local(n) >> 1));
}

const int CHILDREN = 1 << DIMENSIONS;

// Where child k lies in its parent: 0 or 1 along each axis, as the bits of k say.
ivec child_step(int k) { return silt_corner(k); }

int child_of(int n, int k) {
    ivec local = 2 * silt_local(n) + silt_corner(k);
    int children = silt_block_word(lattice_level, n, SILT_CHILDREN);
    int octant = silt_dot(local >> SILT_SHIFT, ivec3(1, 2, 4));
    int before = children & ((1 << octant) - 1);
    before -= before >> 1 & 0x55;
    before = (before & 0x33) + (before >> 2 & 0x33);
    return silt_node_in((children >> octant & 1) * ((children >> 8) + (before & 15) + (before >> 4)), local);
}
#endif

#ifdef SILT_LISTS_CELLS
int silt_slot(int k) {
#if __VERSION__ >= 430
    if (silt_lattice.in_place) {
        return int(silt_slots(k));
    }
#endif
    return k;
}

#define for_particles_in(j, n) for (int silt_k = int(silt_node_start(n)), silt_end = int(silt_node_start((n) + 1)), j = 0; silt_k < silt_end && (j = silt_slot(silt_k)) >= 0; silt_k++)
#endif
