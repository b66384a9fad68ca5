#include "sides.h"

#include "base/allocate.h"
#include "base/hash.h"

typedef struct side_key {
    uint32_t at[3]; // its corners in order of size, and then 0
} side_key;

static side_key key_of(const silt_corners *elements, uint32_t corners, uint32_t side) {
    side_key key = {0};
    for (uint32_t k = 0; k + 1 < corners; k++) {
        uint32_t corner = elements[side / corners][(side + 1 + k) % corners];
        uint32_t place = k;
        for (; place > 0 && key.at[place - 1] > corner; place--) {
            key.at[place] = key.at[place - 1];
        }
        key.at[place] = corner;
    }
    return key;
}

// Through a hash table with linear probing, which holds one more than the last side of each key.
uint32_t *pair_sides(sticky_error *errors, const silt_corners *elements, uint32_t count,
                     uint32_t corners) {
    uint32_t sides = corners * count;
    size_t slots = 2;
    while (slots < sides + (size_t)sides / 4 + 1) {
        slots *= 2;
    }
    uint32_t *mates = allocate(errors, sides, sizeof *mates);
    uint32_t *table = allocate(errors, slots, sizeof *table);
    for (uint32_t side = 0; mates && table && side < sides; side++) {
        side_key key = key_of(elements, corners, side);
        size_t slot = hash_word(hash_word(hash_word(key.at[0]) + key.at[1]) + key.at[2]);
        mates[side] = NO_MATE;
        for (slot &= slots - 1; table[slot]; slot = (slot + 1) & (slots - 1)) {
            uint32_t other = table[slot] - 1;
            side_key held = key_of(elements, corners, other);
            if (memcmp(&key, &held, sizeof key) == 0) {
                mates[side] = mates[other] == NO_MATE ? other : NO_MATE;
                mates[other] = mates[other] == NO_MATE ? side : mates[other];
                break;
            }
        }
        table[slot] = side + 1;
    }
    if (!table) {
        free(mates);
        return NULL;
    }
    free(table);
    return mates;
}

// Two triangles that are wound alike go along their common edge in opposite ways. The first of each
// piece stays as it is.
bool *find_reversed(sticky_error *errors, const silt_corners *triangles, uint32_t count) {
    uint32_t *mates = pair_sides(errors, triangles, count, 3);
    uint32_t *queue = allocate(errors, count, sizeof *queue);
    bool *seen = allocate(errors, count, sizeof *seen);
    bool *reversed = mates && queue && seen ? allocate(errors, count, sizeof *reversed) : NULL;
    for (uint32_t seed = 0, next = 0, end = 0; reversed && seed < count; seed++) {
        if (!seen[seed]) {
            seen[queue[end++] = seed] = true;
        }
        for (; next < end; next++) {
            for (uint32_t t = queue[next], side = 3 * t; side < 3 * t + 3; side++) {
                uint32_t other = mates[side] / 3;
                if (mates[side] != NO_MATE && !seen[other]) {
                    bool same_way =
                        triangles[t][(side + 1) % 3] == triangles[other][(mates[side] + 1) % 3];
                    reversed[other] = reversed[t] != same_way;
                    seen[queue[end++] = other] = true;
                }
            }
        }
    }
    free(mates);
    free(queue);
    free(seen);
    return reversed;
}
