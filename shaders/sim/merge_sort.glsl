// The fragment backend's sort, which may only gather. Most particles stay in their cell from one
// step to the next, and those are still in order. So only the movers are sorted, and then merged
// back in. Births, deaths, periodic walls and long jumps all simply make movers, and the first sort
// is the case in which everything moves. No loop is longer than four binary searches.
//
// The host never learns how many moved. It issues the passes that would sort every slot, and those
// over the movers shrink to their number on the GPU. A merge that is not needed only copies them.
//
//   key    Each particle's key, and whether its slot is outside that cell's old span.
//          Those movers are then selected, as select.glsl tells.
//   pick   The movers as (key, old slot).
//   merge  A merge sort of them, four runs at a time, which halves the number of passes.
//   land   Each mover's new slot: the movers and stayers that come before it.
//   hint   The searches of the next two steps for every 32nd element, to narrow the others.
//   start  Each cell's new first slot.
//   route  Each new slot finds the mover that lands on it, or else counts off the stayers.

#define SLOTS silt_args.x
#define HAS_OLD_GRID (silt_args.y != 0)
#define RUN silt_args.z
#define SKIPS_REMOVED (silt_args.w != 0)

const uint MOVED = 0x80000000u;

#if defined(SILT_STEP_land) || defined(SILT_STEP_start)
int stayers_before(int slot) {
    uvec2 word = marks(slot >> 5);
    return slot - int(word.y) + silt_count_bits(word.x >> uint(slot & 31));
}
#endif

#if defined(SILT_STEP_hint) || defined(SILT_STEP_route)
int stayers_through(int word) { return 32 * (word + 1) - int(marks(word).y); }
#endif

#if defined(SILT_STEP_key) || defined(SILT_STEP_land)
ivec2 old_span(int key) {
    return ivec2(old_start(key), key < silt_table_size() ? int(old_start(key + 1)) : SLOTS);
}
#endif

#ifdef SILT_STEP_key
void silt_run(int i) {
    int key = SILT_KEY_OF(i);
    ivec2 span = HAS_OLD_GRID ? old_span(key) : ivec2(0);
    result = uint(key) | ((i >= span.x && i < span.y) || (SKIPS_REMOVED && key == silt_table_size()) ? 0u : MOVED);
}
#endif

#ifdef SILT_STEP_pick
void silt_run(int mover) {
    int slot = nth_marked(mover, SLOTS);
    result = uvec2(keys(slot) & ~MOVED, slot);
}
#endif

#ifdef SILT_STEP_merge
const uint NONE = 0xffffffffu;

// A key and the number of its run, so that of equal keys the earlier run's come first.
uint tag_of(int index, int run) { return movers(min(index, silt_marked - 1)).x << 2u | uint(run); }

uvec4 tags_at(ivec4 at) { return uvec4(tag_of(at.x, 0), tag_of(at.y, 1), tag_of(at.z, 2), tag_of(at.w, 3)); }

uint least_of(uvec4 tags, bvec4 counted) {
    tags |= uvec4(not(counted)) * NONE;
    return min(min(tags.x, tags.y), min(tags.z, tags.w));
}

int sum_of(ivec4 v) { return v.x + v.y + v.z + v.w; }

// The outputs before this one used up each run to some point from `low` to `high`. If the middles of
// those ranges leave too few before them, the least element at a middle must be among the used.
// Otherwise the greatest cannot be. Either way one range is halved, for one fetch.
void silt_run(int i) {
    int base = i & -(4 * RUN);
    ivec4 first = min(base + RUN * ivec4(0, 1, 2, 3), silt_marked);
    ivec4 end = min(first + RUN, silt_marked);
    int wanted = sum_of(first) + i - base;
    ivec4 low = max(first, end - (end.w - i));
    ivec4 high = min(end, first + (i - base));

    ivec4 middle = (low + high) >> 1;
    uvec4 tags = tags_at(middle);
    while (low != high) {
        bool too_few = sum_of(middle) < wanted;
        uint flip = too_few ? 0u : NONE;
        int run = int((least_of(tags ^ flip, lessThan(low, high)) ^ flip) & 3u);
        ivec4 chosen = -ivec4(equal(ivec4(run), ivec4(0, 1, 2, 3)));
        low += (middle + 1 - low) & chosen & ~int(flip);
        high += (middle - high) & chosen & int(flip);
        middle = (low + high) >> 1;
        tags ^= (tags ^ tag_of(sum_of(middle & chosen), run)) & uvec4(chosen);
    }
    int run = int(least_of(tags, lessThan(low, end)) & 3u);
    result = movers(run == 0 ? low.x : run == 1 ? low.y : run == 2 ? low.z : low.w);
}
#endif

#ifdef SILT_STEP_land
void silt_run(int i) {
    ivec2 mover = ivec2(movers(i));
    ivec2 span = HAS_OLD_GRID ? old_span(mover.x) : ivec2(0);
    result = uint(i + stayers_before(clamp(mover.y, span.x, span.y)));
}
#endif

#ifdef SILT_STEP_hint
void silt_run(int i) {
    int total = count_marked(SLOTS);
    int before_cell = 0;
    SILT_SEARCH(before_cell, total, int(movers(k).x) < 32 * i)
    int before_slot = 0;
    SILT_SEARCH(before_slot, total, int(landings(k)) < 32 * i)
    int word = 0;
    SILT_SEARCH(word, SLOTS >> 5, stayers_through(k) <= 32 * i - before_slot)
    result = uvec4(before_cell, before_slot, word, 0);
}
#endif

#ifdef SILT_STEP_start
void silt_run(int cell) {
    int before = int(hints(cell >> 5).x);
    SILT_SEARCH(before, int(hints((cell >> 5) + 1).x), int(movers(k).x) < cell)
    result = uint(before + (HAS_OLD_GRID ? stayers_before(int(old_start(cell))) : 0));
}
#endif

#ifdef SILT_STEP_route
int silt_route(int slot) {
    ivec4 from = ivec4(hints(slot >> 5));
    ivec4 to = ivec4(hints((slot >> 5) + 1));
    int before = from.y;
    SILT_SEARCH(before, to.y, int(landings(k)) < slot)
    if (before < to.y && int(landings(before)) == slot) {
        return int(movers(before).y);
    }
    int stayer = slot - before;
    int word = from.z;
    SILT_SEARCH(word, to.z, stayers_through(k) <= stayer)
    uvec2 found = marks(word);
    int earlier = 32 * word - int(found.y) + silt_count_bits(found.x);
    return 32 * word + silt_find_bit(~found.x, stayer - earlier);
}
#endif
