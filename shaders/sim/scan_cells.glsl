// From counts to first slots, in two passes.
//
//   total  Each work group adds up its share of the cells.
//   scan   Each group adds the totals before its own, and turns counts into first slots.

// A group has ROW rows of ROW threads, and a thread has QUADS times four cells.
const int ROW = SILT_ROW;
const int QUADS = SILT_CELLS_PER_THREAD / 4;
shared uvec2 of_thread[SILT_GROUP_SIZE];
shared uvec2 of_row[ROW];

uint sum4(uvec4 v) { return v.x + v.y + v.z + v.w; }

// The sum of value.x over the earlier threads of the group, and of value.y over all of them.
uvec2 scan_group(uvec2 value) {
    int thread = int(gl_LocalInvocationID.x);
    of_thread[thread] = value;
    memoryBarrierShared();
    barrier();
    if (thread < ROW) {
        uvec2 sum = uvec2(0u);
        for (int k = thread * ROW; k < (thread + 1) * ROW; k++) {
            uvec2 next = of_thread[k];
            of_thread[k] = sum;
            sum += next;
        }
        of_row[thread] = sum;
    }
    memoryBarrierShared();
    barrier();
    uvec2 sum = uvec2(of_thread[thread].x, 0u);
    for (int row = 0; row < ROW; row++) {
        sum += of_row[row] * uvec2(row < thread / ROW, 1);
    }
    return sum;
}

#ifdef SILT_STEP_total
void silt_run(int i) {
    int group = i / SILT_GROUP_SIZE;
    int thread = i % SILT_GROUP_SIZE;
    uint sum = 0u;
    for (int k = 0; k < QUADS; k++) {
        sum += sum4(counts((group * QUADS + k) * SILT_GROUP_SIZE + thread));
    }
    sum = scan_group(uvec2(0u, sum)).y;
    if (thread == 0) {
        totals[group] = sum;
    }
}
#endif

#ifdef SILT_STEP_scan
#ifdef SILT_SOFTWARE
void empty(int k) {}
#else
#define counts(k) counts[k]
void empty(int k) { counts[k] = uvec4(0u); }
#endif

void silt_run(int i) {
    uvec2 sums = uvec2(0u);
    for (int k = 0; k < QUADS; k++) {
        sums.x += sum4(counts(QUADS * i + k));
    }
    for (int group = i % SILT_GROUP_SIZE; group < i / SILT_GROUP_SIZE; group += SILT_GROUP_SIZE) {
        sums.y += totals(group);
    }
    sums = scan_group(sums);

    uint slot = sums.x + sums.y;
    for (int k = 0; k < QUADS; k++) {
        uvec4 n = counts(QUADS * i + k);
        starts[QUADS * i + k] = slot + uvec4(0u, n.x, n.x + n.y, n.x + n.y + n.z);
        empty(QUADS * i + k);
        slot += sum4(n);
    }
    if (i == silt_count - 1) { // the removed
        starts[QUADS * silt_count] = uvec4(slot);
        empty(QUADS * silt_count);
    }
}
#endif
