// The fragment backend's sort, which may only gather. Most particles stay in their cell from one
// step to the next, and those are still in order. So only the movers are sorted, and then merged
// back in. Births, deaths, periodic walls and long jumps all simply make movers, and the first sort
// is the case in which everything moves. No loop is longer than a binary search.
//
//   key    Each particle's key, and whether its slot is outside that cell's old span.
//          Those movers are then selected, as select.glsl tells.
//   pick   The movers as (key, old slot).
//   merge  A merge sort of them; see merge.glsl.
//   land   Each mover's new slot: the movers and stayers that come before it.
//   hint   The searches of the next two steps for every 32nd element, to narrow the others.
//   start  Each cell's new first slot.
//   route  Each new slot finds the mover that lands on it, or else counts off the stayers.

#define SLOTS silt_args.x
#define MOVERS silt_args.y
#define HAS_OLD_GRID (silt_args.z != 0)
#define STRIDE silt_args.w

const uint MOVED = 0x80000000u;

#if defined(SILT_STEP_land) || defined(SILT_STEP_start)
int stayers_before(int slot) {
    uvec2 word = marks(slot >> 5);
    return slot - int(word.y) + count_bits(word.x >> uint(slot & 31));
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
    int key = silt_sort_key(place(i));
    ivec2 span = HAS_OLD_GRID ? old_span(key) : ivec2(0);
    result = uint(key) | (i >= span.x && i < span.y ? 0u : MOVED);
}
#endif

#ifdef SILT_STEP_pick
void silt_run(int mover) {
    int slot = nth_marked(mover, SLOTS);
    result = uvec2(keys(slot) & ~MOVED, slot);
}
#endif

#ifdef SILT_STEP_merge
void silt_run(int i) { result = merged(i, STRIDE, MOVERS); }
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
    int before_cell = 0;
    SILT_SEARCH(before_cell, MOVERS, int(movers(k).x) < 32 * i)
    int before_slot = 0;
    SILT_SEARCH(before_slot, MOVERS, int(landings(k)) < 32 * i)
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
    if (before < MOVERS && int(landings(before)) == slot) {
        return int(movers(before).y);
    }
    int stayer = slot - before;
    int word = from.z;
    SILT_SEARCH(word, to.z, stayers_through(k) <= stayer)
    uvec2 found = marks(word);
    int earlier = 32 * word - int(found.y) + count_bits(found.x);
    return 32 * word + find_bit(~found.x, stayer - earlier);
}
#endif
