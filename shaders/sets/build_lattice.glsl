// Laying the lattice round the particles. See lattice.glsl for what is built. Nothing here waits for
// the host, and nothing depends on the order in which threads run.
//
//   stamp_pages   In a large domain, each particle writes this build's number on the pages that it needs.
//   stamp_blocks  And on the blocks.
//   mark          Stamps become bits, which a scan then counts.
//   mark_coarse   A coarser block is needed if any of the bits that it covers is set.
//   count         How many blocks each level has, as the extents of the passes to come.
//   link          Each block finds its coordinates, neighbours, parent and children.
//   key           Each particle's node, to be sorted by.

#define STAMP uint(silt_args.w)
#define LEVELS silt_lattice.cells.w
#define BITS (silt_lattice.page_room << DIMENSIONS * silt_lattice.pages.w)

#ifdef SILT_STAMPS
// The blocks that hold the cell before a particle's, the cell after it, and its own. That last is one of the others,
// except beside a periodic wall.
struct Needs {
    ivec before, after, own;
};

Needs needs_of(int i) {
    ivec cell = silt_cell_at(vec(place(i))) + SILT_MARGIN;
    return Needs(silt_wrap(cell - 1, silt_stored_cells(0)) >> SILT_SHIFT, silt_wrap(cell + 1, silt_stored_cells(0)) >> SILT_SHIFT,
                 cell >> SILT_SHIFT);
}

// How many of those to take along each axis. Particles are mostly still in the order of the last build, so most need
// only what the one before needs.
ivec3 choices_of(int i, Needs own) {
    Needs other = needs_of(max(i - 1, 0));
    bool repeats = i > 0 && silt_is_alive(place(max(i - 1, 0))) && own.before == other.before && own.after == other.after && own.own == other.own;
    ivec choices = max(1 + ivec(notEqual(own.before, own.after)), 3 * ivec(SILT_PERIODIC) * ivec(notEqual(own.own, own.before)));
    return silt_is_alive(place(i)) && !repeats ? ivec3(choices.x, choices.y, DIMENSIONS == 3 ? choices[DIMENSIONS - 1] : 1) : ivec3(0);
}

int target_of(Needs needs, ivec3 choice) {
    ivec block = needs.before * ivec(equal(choice, ivec3(0))) + needs.after * ivec(equal(choice, ivec3(1))) + needs.own * ivec(equal(choice, ivec3(2)));
#ifdef SILT_STEP_stamp_pages
    return silt_page_of(block);
#else
    return silt_bit_of(block);
#endif
}

#if __VERSION__ >= 430
void silt_run(int i) {
    Needs needs = needs_of(i);
    ivec3 choices = choices_of(i, needs);
    for (ivec3 choice = ivec3(0); choice.z < choices.z;) {
        int target = target_of(needs, choice);
        if (target >= 0 && stamps[target] != STAMP) { // stores to one word queue up
            stamps[target] = STAMP;
        }
        choice.x = choice.x + 1 < choices.x ? choice.x + 1 : 0;
        choice.y = choice.x > 0 ? choice.y : choice.y + 1 < choices.y ? choice.y + 1 : 0;
        choice.z += int(choice.xy == ivec2(0));
    }
}
#else
const ivec3 MOST = ivec3(2 + ivec2(SILT_PERIODIC), DIMENSIONS == 3 ? 2 + int(SILT_PERIODIC.z) : 1);

void silt_run(int point) {
    int i = point / (MOST.x * MOST.y * MOST.z);
    ivec3 choice = ivec3(point, point / MOST.x, point / (MOST.x * MOST.y)) % MOST;
    Needs needs = needs_of(i);
    silt_target = all(lessThan(choice, choices_of(i, needs))) ? target_of(needs, choice) : -1;
}
#endif
#endif

#ifdef SILT_STEP_mark
void silt_run(int word) {
    uint bits = 0u;
    for (int k = 0; k < 32; k++) {
        int j = 32 * word + k;
        bits |= uint(stamps(min(j, silt_args.x - 1)) == STAMP && j < silt_args.x) << uint(k);
    }
    result = uvec2(bits, silt_count_bits(bits));
}
#endif

// The bits of the coarser levels follow each other in one selection.
int first_bit(int level) { return (BITS - (BITS >> DIMENSIONS * (level - 1))) / ((1 << DIMENSIONS) - 1); }

#ifdef SILT_STEP_mark_coarse
int finest_before(int bit) { return silt_marks_before(silt_block_marks(bit >> 5), bit); }

void silt_run(int word) {
    uint bits = 0u;
    int level = 1;
    for (int j = 32 * word; j < min(32 * word + 32, first_bit(LEVELS)); j++) {
        while (j >= first_bit(level + 1)) {
            level++;
        }
        int first = (j - first_bit(level)) << DIMENSIONS * level;
        bits |= uint(finest_before(first + (1 << DIMENSIONS * level)) > finest_before(first)) << uint(j & 31);
    }
    result = uvec2(bits, silt_count_bits(bits));
}
#endif

#if defined(SILT_STEP_count) || defined(SILT_STEP_link)
int coarse_before(int bit) { return silt_marks_before(coarse_marks(bit >> 5), bit); }
#endif

#ifdef SILT_STEP_count
#define IS_TRIAL (silt_args.x != 0) // the host will make room, if need be, and build again
#define TILE_GROUP silt_args.y
#define GROUP silt_args.z

int blocks_needed(int level) {
    return 1 + (level == 0 ? int(silt_block_marks(BITS >> 5).y) : coarse_before(first_bit(level + 1)) - coarse_before(first_bit(level)));
}

uvec4 extent(int count, int group) {
    int groups = (count + group - 1) / group;
    int rows = groups / 32768 + 1;
    return uvec4((groups + rows - 1) / rows, rows, 1, count);
}

void silt_run(int i) {
    ivec3 pages = silt_lattice.pages.xyz;
    int pages_needed = silt_lattice.sparse_pages ? int(silt_page_marks(pages.x * pages.y * pages.z >> 5).y) : 0;
    bool lacks_room = pages_needed > silt_lattice.page_room;
    int rows = 0;
    result = uvec4(0u);
    for (int level = 0; level < LEVELS; level++) {
        int needed = blocks_needed(level);
        int blocks = min(needed, silt_room(level));
        lacks_room = lacks_room || needed > blocks;
        result = i == level ? extent(64 * blocks, GROUP) : result;
        result = i == SILT_TILES && level == 0 ? extent(TILE_GROUP * blocks, TILE_GROUP) : result;
        result = i == SILT_LEVEL_COUNTS + level ? uvec4(rows, needed, 0, 0) : result;
        rows += blocks;
    }
    result = i == SILT_ROWS ? extent(SILT_ROW * rows, GROUP) : result;
    result = i == SILT_PAGE_COUNT ? uvec4(before(i).x | uint(lacks_room && !IS_TRIAL), pages_needed, 0, 0) : result;
}
#endif

#ifdef SILT_STEP_link
// The bit that has n set bits before it, among `total`.
#define NTH_BIT(name, marks) int name(int n, int total) { int word = 0; SILT_SEARCH(word, total >> 5, int(marks(k).y) <= n) uvec2 found = marks(word); return 32 * word + silt_find_bit(found.x, n - int(found.y) + silt_count_bits(found.x)); }
NTH_BIT(nth_page, silt_page_marks)
NTH_BIT(nth_finest, silt_block_marks)
NTH_BIT(nth_coarse, coarse_marks)

ivec coordinates_of(int level, int number) {
    int bit = 0;
    if (level == 0) {
        bit = nth_finest(number - 1, BITS);
    } else {
        bit = (nth_coarse(coarse_before(first_bit(level)) + number - 1, first_bit(LEVELS)) - first_bit(level)) << DIMENSIONS * level;
    }
    ivec4 pages = silt_lattice.pages;
    int page = bit >> DIMENSIONS * pages.w;
    if (silt_lattice.sparse_pages) {
        page = nth_page(page, pages.x * pages.y * pages.z);
    }
    ivec block = ivec(ivec3(page % pages.x, page / pages.x % pages.y, page / (pages.x * pages.y))) << pages.w;
    for (int digit = 0; digit < pages.w; digit++) {
        block |= silt_corner(bit >> DIMENSIONS * digit) << digit;
    }
    return block >> level;
}

ivec blocks_across(int level) { return (silt_stored_cells(level) + SILT_WIDTH - 1) >> SILT_SHIFT; }

int number_of(int level, ivec block) {
    if (level < 0 || level >= LEVELS || any(lessThan(block, ivec(0))) || any(greaterThanEqual(block, blocks_across(level)))) {
        return 0;
    }
    if (level == 0) {
        return silt_finest_block(block);
    }
    int finest = silt_bit_of(block << level);
    int bit = first_bit(level) + (max(finest, 0) >> DIMENSIONS * level);
    int number = 1 + coarse_before(bit) - coarse_before(first_bit(level));
    return finest >= 0 && silt_is_marked(coarse_marks(bit >> 5), bit) && number < silt_room(level) ? number : 0;
}

// In Morton's order a block's children follow each other.
int children_of(int level, ivec block) {
    int first = 0;
    int present = 0;
    for (int k = (1 << DIMENSIONS) - 1; k >= 0; k--) {
        int child = number_of(level - 1, 2 * block + silt_corner(k));
        first = child > 0 ? child : first;
        present |= int(child > 0) << k;
    }
    return first << 8 | present;
}

void silt_run(int i) {
    int row = i / SILT_ROW;
    int word = i % SILT_ROW;
    int level = 0;
    for (int next = 1; next < LEVELS; next++) {
        level = row >= int(silt_extents(SILT_LEVEL_COUNTS + next).x) ? next : level;
    }
    int number = row - int(silt_extents(SILT_LEVEL_COUNTS + level).x);
    int value = 0;
    if (number > 0) {
        ivec block = coordinates_of(level, number);
        if (word == SILT_CHILDREN) {
            value = children_of(level, block);
        } else if (word == SILT_PARENT) { // above the three bits that say where in it this one lies
            value = number_of(level + 1, block >> 1) << 3 | silt_dot(block & 1, ivec3(1, 2, 4));
        } else if (word >= SILT_COORDINATES) {
            value = silt_dot(block * axis_step(word - SILT_COORDINATES), ivec3(1));
        } else if (word < NEAR_NODES) {
            value = number_of(level, silt_wrap(block + near_step(word), blocks_across(level)));
        }
    }
    result = uint(value);
}
#endif

#ifdef SILT_STEP_key
void silt_run(int i) { result = uint(silt_is_alive(place(i)) ? node_at(vec(place(i))) : 64 * silt_room(0)); }
#endif
