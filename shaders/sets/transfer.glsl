// Summing at each node what the particles of the cells round it add. Every sum is of floats, in an order
// that the sort has fixed, so there is nothing to overflow and no mass is too small to count.
//
//   gather  Each node goes through those particles. This is the fragment backend's way.
//   tile    A work group sums one block's nodes in shared memory. A thread has one plane of them, and one column
//           of cells across that plane, in the block or beside it. It sums in its registers what the column's
//           particles add to the nine nodes round it. All then add to the tile in nine rounds, in each of
//           which no two have the same node. On a GPU, two lanes take a column's particles by turns, each
//           with a tile of its own, so that they read side by side.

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
    SILT_STORE_SUMS(n)
    SILT_GUARD_LOOPS
}
#endif

#ifdef SILT_STEP_tile
const int SILT_PLANES = DIMENSIONS == 2 ? 1 : SILT_WIDTH;
const int SILT_SPAN = SILT_WIDTH + 2;   // of the cells that are read
const int SILT_STRIDE = SILT_WIDTH + 4; // of the nodes that they reach
const int SILT_TILE_SIZE = SILT_PLANES * SILT_STRIDE * SILT_STRIDE;

shared vec4 silt_tile[SILT_COLUMNS][SILT_LANES * SILT_TILE_SIZE];

// Spelled out, so that the sums stay in registers whatever the compiler would unroll.
#define SILT_NINE(DO) DO(0) DO(1) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7) DO(8)
#define SILT_CLEAR(k) SILT_EACH_COLUMN { sums[k][c] = vec4(0.0); }
#define SILT_ADD_PARTICLE(k) silt_sum = sums[k]; SILT_KERNEL(j, offset + vec(vec3(k % 3 - 1, k / 3 - 1, -rise))); sums[k] = silt_sum;
#define SILT_ROUND(k) memoryBarrierShared(); barrier(); SILT_EACH_COLUMN { silt_tile[c][corner + k % 3 + k / 3 * SILT_STRIDE] += sums[k][c]; }

int silt_in_tile(ivec local) { return silt_dot(local, ivec3(1, SILT_STRIDE, SILT_STRIDE * SILT_STRIDE)); }

void silt_run(int i) {
    int block = i / SILT_GROUP_SIZE;
    int thread = int(gl_LocalInvocationID.x);
    for (int at = thread; at < SILT_LANES * SILT_TILE_SIZE; at += SILT_GROUP_SIZE) {
        SILT_EACH_COLUMN { silt_tile[c][at] = vec4(0.0); }
    }
    ivec last = ivec(SILT_WIDTH - 1);
    if (any(SILT_PERIODIC)) {
        last = min(last, silt_stored_cells(0) - 1 - silt_stored(0, 64 * block));
    }

    vec4 sums[9][SILT_COLUMNS];
    SILT_NINE(SILT_CLEAR)
    int lane = thread % SILT_LANES;
    ivec3 column = ivec3(thread / SILT_LANES) / ivec3(SILT_PLANES, SILT_PLANES * SILT_SPAN, 1) % ivec3(SILT_SPAN, SILT_SPAN, SILT_PLANES);
    for (int turn = 0; turn < 2 * DIMENSIONS - 3; turn++) {
        int rise = DIMENSIONS == 2 ? 0 : (turn + 3 - column.z) % 3 - 1; // so that planes read the same cell at once
        ivec local = ivec(column + ivec3(-1, -1, rise));
        ivec within = clamp(local, ivec(0), last);
        int cell = all(lessThanEqual(local, last + 1)) ? node_near(silt_node_in(block, within), local - within) : 0;
        for (int at = int(silt_node_start(cell)) + lane, end = int(silt_node_start(cell + 1)); at < end; at += SILT_LANES) {
            int j = silt_slot(at);
            vec offset = offset_to_node(vec(silt_column0(j)));
            SILT_NINE(SILT_ADD_PARTICLE)
        }
    }
    int corner = lane * SILT_TILE_SIZE + silt_in_tile(ivec(column));
    SILT_NINE(SILT_ROUND)

    memoryBarrierShared();
    barrier();
    if (thread < 64) {
        int n = 64 * block + thread;
        int at = silt_in_tile(silt_local(n) + ivec(ivec3(2, 2, 0)));
        SILT_EACH_COLUMN { silt_sum[c] = silt_is_node(n) ? silt_tile[c][at] + (SILT_LANES == 2 ? silt_tile[c][at + (SILT_LANES - 1) * SILT_TILE_SIZE] : vec4(0.0)) : vec4(0.0); }
        SILT_STORE_SUMS(n)
    }
}
#endif
