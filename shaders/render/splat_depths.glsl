// Each particle goes over its pixels twice: to leave its depth where that is the nearest, and then its slot
// where that depth is its own. Both buffers start as 0, so depths are complemented and slots count from 1.
//
// In a crowd, those near the front of their tile go first. They hide most of the others, which then need
// only a look at the backs of their tiles (splat_tiles.glsl). That changes no pixel.

const int EVERY_DEPTH = 0, FRONT_DEPTHS = 1, OTHER_DEPTHS = 2, EVERY_OWNER = 3, SEEN_OWNERS = 4;
#define silt_round silt_args.y

const float SKIN = 24.0; // how deep the front is, in radii

uint held_for(float depth) { return ~floatBitsToUint(max(depth, 0.0)); }

uint front_of(vec4 sphere) { return held_for(-sphere.z - 1.001 * sphere.w); }

int tile_index(ivec2 tile) { return tile.y * ((int(camera.size.x) + SILT_TILE - 1) / SILT_TILE) + tile.x; }

bool is_at_front(vec4 sphere, ivec4 box) {
    return held_for(-sphere.z - SKIN * sphere.w) >= fronts(tile_index((box.xy + box.zw) / 2 / SILT_TILE));
}

bool may_be_seen(vec4 sphere, ivec4 box) {
    ivec4 tiles = (box - ivec4(0, 0, 1, 1)) / SILT_TILE;
    uint back = 0xffffffffu;
    for (int y = tiles.y; y <= tiles.w; y++) {
        for (int x = tiles.x; x <= tiles.z; x++) {
            back = min(back, backs(tile_index(ivec2(x, y))));
        }
    }
    return front_of(sphere) >= back;
}

bool silt_is_wanted(vec4 sphere, ivec4 box) {
    if (silt_round == EVERY_DEPTH || silt_round == EVERY_OWNER) {
        return true;
    }
    bool at_front = is_at_front(sphere, box);
    return silt_round == FRONT_DEPTHS ? at_front : !(silt_round == OTHER_DEPTHS && at_front) && may_be_seen(sphere, box);
}

void silt_begin_particle(int i) {}

void silt_splat(int i, vec4 sphere, ivec2 pixel) {
    int at = silt_index_of(pixel);
    uint held = nearest[at]; // which can only rise
    if (held > front_of(sphere)) {
        return;
    }
    vec3 normal;
    float chord;
    float depth = silt_trace(sphere, silt_from_middle(pixel), normal, chord);
    if (depth > 0.0 && silt_round < EVERY_OWNER && held_for(depth) > held) {
        atomicMax(nearest[at], held_for(depth));
    } else if (depth > 0.0 && silt_round >= EVERY_OWNER && held_for(depth) == held) {
        atomicMax(owners[at], uint(i + 1));
    }
}
