// Top-down, by the surface area heuristic over bins (Wald 2007). A subtree of n boxes has 2n - 1
// nodes, so a split knows where both children go, and the nodes are their own list of work: until
// its turn comes, a node holds the bounds of its boxes' centres, and its depth in `item`.
#include "bvh.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_BINS = 16, FREE_DEPTH = 64 };

// The fourth lane lets the compiler join two of these with one instruction a side.
typedef struct extent {
    float min[4], max[4];
} extent;

typedef struct entry {
    extent box;
    float centre[3];
    uint32_t index;
} entry;

typedef struct bin {
    extent box;
    uint32_t count;
} bin;

// Equal slices of the centres' bounds along each axis.
typedef struct slicing {
    int count;
    float start[3], scale[3];
    double margin;
} slicing;

static const extent NOTHING = {{INFINITY, INFINITY, INFINITY, 0},
                               {-INFINITY, -INFINITY, -INFINITY, 0}};

// Unlike fminf and fmaxf, these are single instructions. They give b if a is NaN.
static inline float lesser(float a, float b) {
    return a < b ? a : b;
}

static inline float greater(float a, float b) {
    return a > b ? a : b;
}

static inline void join(extent *restrict all, const extent *restrict part) {
    for (int lane = 0; lane < 4; lane++) {
        all->min[lane] = lesser(part->min[lane], all->min[lane]);
    }
    for (int lane = 0; lane < 4; lane++) {
        all->max[lane] = greater(part->max[lane], all->max[lane]);
    }
}

// Half the surface of the box, widened by a margin: queries have a thickness, and without one
// boxes along a line would cost nothing however they were split.
static inline double surface(const extent *box, double margin) {
    double x = margin + (box->max[0] - box->min[0]);
    double y = margin + (box->max[1] - box->min[1]);
    double z = margin + (box->max[2] - box->min[2]);
    return x * y + z * (x + y);
}

static inline int bin_of(const slicing *slices, const entry *item, int axis) {
    float at = (item->centre[axis] - slices->start[axis]) * slices->scale[axis];
    return (int)lesser(greater(at, 0), (float)(slices->count - 1));
}

static slicing slice(const gpu_node *node, uint32_t count) {
    slicing slices = {.count = count < MAX_BINS ? (int)count : MAX_BINS};
    for (int axis = 0; axis < 3; axis++) {
        float width = node->max[axis] - node->min[axis];
        slices.start[axis] = node->min[axis];
        slices.scale[axis] = width > 0 ? (float)slices.count / width : 0;
        slices.margin += width / 64;
    }
    return slices;
}

// The least of area x count, summed over both sides, and the first bin to the right of that cut.
static double cheapest_cut(const bin *bins, const slicing *slices, int *cut) {
    double right_cost[MAX_BINS];
    bin side = {NOTHING, 0};
    for (int b = slices->count - 1; b > 0; b--) {
        join(&side.box, &bins[b].box);
        side.count += bins[b].count;
        right_cost[b] = side.count ? side.count * surface(&side.box, slices->margin) : INFINITY;
    }
    double least = INFINITY;
    side = (bin){NOTHING, 0};
    for (int b = 1; b < slices->count; b++) {
        join(&side.box, &bins[b - 1].box);
        side.count += bins[b - 1].count;
        double cost = side.count * surface(&side.box, slices->margin) + right_cost[b];
        bool better = side.count > 0 && cost < least;
        *cut = better ? b : *cut;
        least = better ? cost : least;
    }
    return least;
}

// Moves the left side to the front and returns its size, or 0 if no cut parts the centres.
static uint32_t split_by_area(const gpu_node *node, entry *items, uint32_t count) {
    slicing slices = slice(node, count);
    bin bins[3][MAX_BINS];
    for (int b = 0; b < slices.count; b++) {
        bins[0][b] = bins[1][b] = bins[2][b] = (bin){NOTHING, 0};
    }
    for (uint32_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            bin *into = &bins[axis][bin_of(&slices, &items[i], axis)];
            join(&into->box, &items[i].box);
            into->count++;
        }
    }
    double least = INFINITY;
    int best_axis = 0, best_cut = 0;
    for (int axis = 0; axis < 3; axis++) {
        int cut = 0;
        double cost = slices.scale[axis] > 0 ? cheapest_cut(bins[axis], &slices, &cut) : INFINITY;
        if (cost < least) {
            least = cost;
            best_axis = axis;
            best_cut = cut;
        }
    }
    // Swapping every time is faster than a branch that cannot be predicted.
    uint32_t left = 0;
    for (uint32_t i = 0; i < count; i++) {
        entry item = items[i];
        bool goes_left = bin_of(&slices, &item, best_axis) < best_cut;
        items[i] = items[left];
        items[left] = item;
        left += goes_left;
    }
    return left;
}

// Sorting borrows the spare lane for its key.
static int compare_entries(const void *first, const void *second) {
    const entry *a = first, *b = second;
    if (a->box.min[3] != b->box.min[3]) {
        return a->box.min[3] < b->box.min[3] ? -1 : 1;
    }
    return (a->index > b->index) - (a->index < b->index);
}

static uint32_t split_at_median(const gpu_node *node, entry *items, uint32_t count) {
    int widest = 0;
    for (int axis = 1; axis < 3; axis++) {
        if (node->max[axis] - node->min[axis] > node->max[widest] - node->min[widest]) {
            widest = axis;
        }
    }
    if (node->max[widest] > node->min[widest]) {
        for (uint32_t i = 0; i < count; i++) {
            items[i].box.min[3] = items[i].centre[widest];
        }
        qsort(items, count, sizeof *items, compare_entries);
    }
    return count / 2;
}

// Exponentially spaced boxes are peeled off a few at a time, which would take quadratic time. So
// past FREE_DEPTH each side must get a share, and the depth is at most FREE_DEPTH + O(log n).
static uint32_t split(const gpu_node *node, entry *items, uint32_t count) {
    if (count == 2) {
        return 1;
    }
    uint32_t left = split_by_area(node, items, count);
    uint32_t fewest = 1 + (node->item > FREE_DEPTH ? count / 16 : 0);
    return left >= fewest && count - left >= fewest ? left : split_at_median(node, items, count);
}

static void plan_node(gpu_node *nodes, uint32_t at, const entry *items, uint32_t count,
                      int32_t depth) {
    gpu_node node = {.skip = at + 2 * count - 1, .item = depth};
    extent centres = NOTHING;
    for (uint32_t i = 0; i < count; i++) {
        const float *c = items[i].centre;
        join(&centres, &(extent){{c[0], c[1], c[2], 0}, {c[0], c[1], c[2], 0}});
    }
    memcpy(node.min, centres.min, sizeof node.min);
    memcpy(node.max, centres.max, sizeof node.max);
    nodes[at] = node;
}

// Children come after their parent, so one pass backwards finds every box.
void bvh_fit_branches(gpu_node *nodes) {
    for (uint32_t at = nodes[0].skip; at-- > 0;) {
        gpu_node *node = &nodes[at];
        for (int axis = 0; axis < 3 && node->item < 0; axis++) {
            const gpu_node *left = node + 1, *right = &nodes[left->skip];
            node->min[axis] = lesser(left->min[axis], right->min[axis]);
            node->max[axis] = greater(left->max[axis], right->max[axis]);
        }
    }
}

uint32_t bvh_build(const bvh_box *boxes, uint32_t count, gpu_node *nodes) {
    if (count == 0) {
        return 1;
    }
    entry *entries = malloc(count * sizeof *entries);
    if (!entries) {
        return 0;
    }
    for (uint32_t i = 0; i < count; i++) {
        entry item = {.index = i};
        for (int axis = 0; axis < 3; axis++) {
            float centre = boxes[i].min[axis] / 2 + boxes[i].max[axis] / 2;
            item.box.min[axis] = boxes[i].min[axis];
            item.box.max[axis] = boxes[i].max[axis];
            item.centre[axis] = isfinite(centre) ? centre : 0;
        }
        entries[i] = item;
    }
    int32_t depth = 0;
    plan_node(nodes, 0, entries, count, 1);
    for (uint32_t at = 0, placed = 0; placed < count; at++) {
        gpu_node *node = &nodes[at];
        entry *items = &entries[placed];
        uint32_t size = (node->skip - at + 1) / 2;
        if (size == 1) {
            depth = node->item > depth ? node->item : depth;
            memcpy(node->min, items->box.min, sizeof node->min);
            memcpy(node->max, items->box.max, sizeof node->max);
            node->item = (int32_t)items->index;
            placed++;
        } else {
            uint32_t left = split(node, items, size);
            plan_node(nodes, at + 1, items, left, node->item + 1);
            plan_node(nodes, at + 2 * left, items + left, size - left, node->item + 1);
            node->item = -1;
        }
    }
    bvh_fit_branches(nodes);
    free(entries);
    return (uint32_t)depth;
}
