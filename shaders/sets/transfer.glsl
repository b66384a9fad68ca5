// Summing at each node what the particles of the cells round it add. Every sum is of floats, in an order
// that the sort has fixed, so there is nothing to overflow and no mass is too small to count.
//
//   gather  Each node goes through those particles. This is the fragment backend's way.
//   tile    A work group sums one block's nodes in shared memory. Along the first axis or two, a thread has one
//           cell, and sums in its registers what that adds to the three nodes round it. Along the others it has
//           one node, and goes through the three cells round that. All then add to the tile in rounds, in each
//           of which no two have the same node. On a GPU, two lanes take a cell's particles by turns, each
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
const ivec SILT_SPREADS = ivec(ivec3(1, SILT_SPREAD_AXES - 1, 0));
const ivec SILT_THREADS = SILT_WIDTH + 2 * SILT_SPREADS;
const ivec SILT_TILE = SILT_WIDTH + 4 * SILT_SPREADS;
const ivec SILT_CELLS = ivec(SILT_WIDTH + 2);
const int SILT_SUMS = SILT_SPREAD_AXES == 1 ? 3 : 9;

// NVIDIA's compiler cannot size a shared array from the components of those.
const int SILT_TILE_SIZE = (SILT_WIDTH + 4) * (SILT_WIDTH + 4 * (SILT_SPREAD_AXES - 1)) * (DIMENSIONS == 3 ? SILT_WIDTH : 1);
const int SILT_CELL_COUNT = (SILT_WIDTH + 2) * (SILT_WIDTH + 2) * (DIMENSIONS == 3 ? SILT_WIDTH + 2 : 1);

ivec silt_unfold(int at, ivec size) { return ivec(ivec3(at, at / size.x, at / (size.x * size.y))) % size; }
int silt_fold(ivec at, ivec size) { return silt_dot(at, ivec3(1, size.x, size.x * size.y)); }

shared vec4 silt_tile[SILT_COLUMNS * SILT_LANES * SILT_TILE_SIZE];
shared ivec2 silt_spans[SILT_CELL_COUNT]; // of the particles of each cell in and round the block

// Spelled out, so that the sums stay in registers whatever the compiler would unroll.
#if SILT_SPREAD_AXES == 1
#define SILT_EACH_SUM(DO) DO(0) DO(1) DO(2)
#else
#define SILT_EACH_SUM(DO) DO(0) DO(1) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7) DO(8)
#endif
#define SILT_CLEAR(k) SILT_EACH_COLUMN { sums[k][c] = vec4(0.0); }
#define SILT_ADD_PARTICLE(k) silt_sum = sums[k]; SILT_KERNEL(j, offset + vec(SILT_SPREADS * near_step(k))); sums[k] = silt_sum;
#define SILT_ROUND(k) SILT_EACH_COLUMN { silt_tile[c * SILT_LANES * SILT_TILE_SIZE + corner + k % 3 + k / 3 * SILT_TILE.x] += sums[k][c]; } memoryBarrierShared(); barrier();

void silt_run(int i) {
    int block = i / SILT_GROUP_SIZE;
    int thread = int(gl_LocalInvocationID.x);
    for (int at = thread; at < SILT_LANES * SILT_TILE_SIZE; at += SILT_GROUP_SIZE) {
        SILT_EACH_COLUMN { silt_tile[c * SILT_LANES * SILT_TILE_SIZE + at] = vec4(0.0); }
    }
    ivec last = ivec(SILT_WIDTH - 1);
    if (any(SILT_PERIODIC)) {
        last = min(last, silt_stored_cells(0) - 1 - silt_stored(0, 64 * block));
    }
    for (int at = thread; at < SILT_CELL_COUNT; at += SILT_GROUP_SIZE) {
        ivec local = silt_unfold(at, SILT_CELLS) - 1;
        ivec within = clamp(local, ivec(0), last);
        int cell = all(lessThanEqual(local, last + 1)) ? node_near(silt_node_in(block, within), local - within) : 0;
        silt_spans[at] = ivec2(silt_node_start(cell), silt_node_start(cell + 1));
    }
    memoryBarrierShared();
    barrier();

    vec4 sums[SILT_SUMS][SILT_COLUMNS];
    SILT_EACH_SUM(SILT_CLEAR)
    int lane = thread % SILT_LANES;
    ivec own = silt_unfold(thread / SILT_LANES, SILT_THREADS);
    for (int turn = 0; turn < NEAR_NODES; turn += SILT_SUMS) {
        ivec beyond = (1 - SILT_SPREADS) * ((near_step(turn) + 10 - own) % 3); // so that threads read a cell together
        ivec2 span = silt_spans[silt_fold(own + beyond, SILT_CELLS)];
        for (int at = span.x + lane; at < span.y; at += SILT_LANES) {
            int j = silt_slot(at);
            vec offset = offset_to_node(vec(silt_column0(j))) + vec(1 - SILT_SPREADS - beyond);
            SILT_EACH_SUM(SILT_ADD_PARTICLE)
        }
    }
    int corner = lane * SILT_TILE_SIZE + silt_fold(own, SILT_TILE);
    SILT_EACH_SUM(SILT_ROUND)

    if (thread < 64) {
        int n = 64 * block + thread;
        SILT_EACH_COLUMN { silt_sum[c] = vec4(0.0); }
        for (int from = 0; from < SILT_LANES && silt_is_node(n); from++) {
            int at = from * SILT_TILE_SIZE + silt_fold(silt_local(n) + 2 * SILT_SPREADS, SILT_TILE);
            SILT_EACH_COLUMN { silt_sum[c] += silt_tile[c * SILT_LANES * SILT_TILE_SIZE + at]; }
        }
        SILT_STORE_SUMS(n)
    }
}
#endif
