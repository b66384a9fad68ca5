// Summing at each node what the particles of the cells round it add. Every sum is of floats, in an order
// that the sort has fixed, so there is nothing to overflow and no mass is too small to count.
//
//   gather  Each node goes through those particles. This is the fragment backend's way.
//   tile    A work group sums what one block's particles add to its tile: the block, and a layer round it.
//           A thread takes one cell and one plane of nine nodes, and sums them in its registers. All then add
//           to the tile in shared memory in nine rounds, in each of which no two have the same node.
//   merge   Each node adds up the tiles that cover it.

const int SILT_TILE_WIDTH = SILT_WIDTH + 2;
const int SILT_PLANE_NODES = SILT_TILE_WIDTH * SILT_TILE_WIDTH;
const int SILT_TILE_NODES = DIMENSIONS == 2 ? SILT_PLANE_NODES : SILT_PLANE_NODES * SILT_TILE_WIDTH;

#define SILT_EACH_COLUMN for (int c = 0; c < SILT_COLUMNS; c++)

#ifdef SILT_STEP_gather
void silt_run(int n) {
    SILT_EACH_COLUMN { silt_sum[c] = vec4(0.0); }
    for (int k = silt_is_node(n) ? 0 : NEAR_NODES; k < NEAR_NODES; k++) {
        ivec step = near_step(k);
        int cell = node_near(n, step);
        for_particles_in(j, cell) {
            SILT_KERNEL(j, offset_to_node(vec(silt_column0(j))) - vec(step));
        }
    }
    SILT_STORE_SUMS
    SILT_GUARD_LOOPS
}
#endif

#ifdef SILT_STEP_tile
const int SILT_PLANES = DIMENSIONS == 2 ? 1 : 3;
const int SILT_DEPTH = DIMENSIONS == 2 ? 1 : SILT_WIDTH;
const int SILT_LAYERS = SILT_PLANES * SILT_DEPTH; // each plane of threads has its own

shared vec4 silt_tile[SILT_COLUMNS][SILT_LAYERS * SILT_PLANE_NODES];

// Spelled out, so that the sums stay in registers whatever the compiler would unroll.
#define SILT_NINE(DO) DO(0) DO(1) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7) DO(8)
#define SILT_CLEAR(k) SILT_EACH_COLUMN { sums[k][c] = vec4(0.0); }
#define SILT_ADD_PARTICLE(k) silt_sum = sums[k]; SILT_KERNEL(j, offset + vec(vec3(k % 3 - 1, k / 3 - 1, plane - 1))); sums[k] = silt_sum;
#define SILT_ROUND(k) memoryBarrierShared(); barrier(); SILT_EACH_COLUMN { silt_tile[c][corner + k % 3 + k / 3 * SILT_TILE_WIDTH] += sums[k][c]; }

void silt_run(int i) {
    int block = i / SILT_GROUP_SIZE;
    int thread = int(gl_LocalInvocationID.x);
    int plane = thread % SILT_PLANES;
    int cell = 64 * block + thread / SILT_PLANES;
    for (int at = thread; at < SILT_LAYERS * SILT_PLANE_NODES; at += SILT_GROUP_SIZE) {
        SILT_EACH_COLUMN { silt_tile[c][at] = vec4(0.0); }
    }

    vec4 sums[9][SILT_COLUMNS];
    SILT_NINE(SILT_CLEAR)
    for_particles_in(j, cell) {
        vec offset = offset_to_node(vec(silt_column0(j)));
        SILT_NINE(SILT_ADD_PARTICLE)
    }
    int corner = plane * SILT_DEPTH * SILT_PLANE_NODES + silt_dot(silt_local(cell), ivec3(1, SILT_TILE_WIDTH, SILT_PLANE_NODES));
    SILT_NINE(SILT_ROUND)

    memoryBarrierShared();
    barrier();
    for (int at = thread; at < SILT_TILE_NODES; at += SILT_GROUP_SIZE) {
        SILT_EACH_COLUMN { silt_sum[c] = vec4(0.0); }
        for (int from = 0; from < SILT_PLANES; from++) {
            int layer = at / SILT_PLANE_NODES - from;
            if (layer >= 0 && layer < SILT_DEPTH) {
                SILT_EACH_COLUMN { silt_sum[c] += silt_tile[c][(from * SILT_DEPTH + layer) * SILT_PLANE_NODES + at % SILT_PLANE_NODES]; }
            }
        }
        SILT_STORE_TILE(block * SILT_TILE_NODES + at)
    }
}
#endif

#ifdef SILT_STEP_merge
void silt_run(int n) {
    SILT_EACH_COLUMN { silt_sum[c] = vec4(0.0); }
    ivec local = silt_local(n);
    ivec last = ivec(equal(local, ivec(SILT_WIDTH - 1)));
    if (any(SILT_PERIODIC)) {
        last |= ivec(equal(silt_stored(0, n) + 1, silt_stored_cells(0)));
    }
    ivec low = -ivec(equal(local, ivec(0)));
    ivec choices = 1 + last - low;
    int count = silt_is_node(n) ? choices.x * choices.y * (DIMENSIONS == 2 ? 1 : choices[DIMENSIONS - 1]) : 0;
    for (int k = 0; k < count; k++) {
        ivec step = low + ivec(ivec3(k, k / choices.x, k / (choices.x * choices.y))) % choices;
        int cell = node_near(n, step);
        int at = silt_dot(silt_local(cell) - step + 1, ivec3(1, SILT_TILE_WIDTH, SILT_PLANE_NODES));
        SILT_ADD_TILE((cell >> 6) * SILT_TILE_NODES + at)
    }
    SILT_STORE_SUMS
}
#endif
