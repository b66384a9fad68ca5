#include "hierarchy.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_LEVEL = 100000 };

typedef struct forest {
    silt_batch *batch;
    const uint32_t *id; // rising
    const int32_t *parent;
    int32_t *level;
} forest;

static int compare_ids(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

// -1 if it has none in this batch.
static int64_t parent_of(const forest *all, int64_t node) {
    uint32_t wanted = (uint32_t)all->parent[node];
    const uint32_t *found = all->parent[node] < 0 ? NULL
                                                  : bsearch(&wanted, all->id, all->batch->count,
                                                            sizeof wanted, compare_ids);
    return found ? found - all->id : -1;
}

static bool refuse(const forest *all, uint32_t node, const char *fault) {
    char message[160];
    snprintf(message, sizeof message, "node %u, whose parent is %d, %s", all->id[node],
             all->parent[node], fault);
    all->batch->refuse(all->batch, message);
    return false;
}

// Climbs to a root, or to a node whose level is known, and then climbs again to write them down.
static bool find_level(const forest *all, uint32_t node) {
    int32_t level = 0;
    int64_t at = node;
    for (; at >= 0 && all->parent[at] >= 0 && all->level[at] == 0 && level <= MAX_LEVEL; level++) {
        at = parent_of(all, at);
    }
    if (at < 0) {
        return refuse(all, node, "hangs from a node that is not in the same source");
    }
    level += all->level[at];
    if (level > MAX_LEVEL) {
        return refuse(all, node, "is in a loop, or over 100,000 links from its root");
    }
    for (int64_t below = node; below != at; below = parent_of(all, below)) {
        all->level[below] = level--;
    }
    return true;
}

void verlet_build_hierarchy(const silt_host *host, silt_batch *nodes) {
    forest all = {nodes, nodes->field(nodes, "id"), nodes->field(nodes, "parent"),
                  nodes->field(nodes, "level")};
    const float(*position)[3] = nodes->field(nodes, "position");
    const float *radius = nodes->field(nodes, "radius");
    const float *stiffness = nodes->field(nodes, "stiffness");
    const int32_t *leaf = nodes->field(nodes, "leaf");
    float(*rest)[3] = nodes->field(nodes, "rest");
    int32_t *child = nodes->field(nodes, "child");
    int32_t *rooted = nodes->field(nodes, "rooted");
    double last_level = host->param(host, "last_level");
    double leaf_radius = host->param(host, "leaf_radius");
    double shortest = host->param(host, "shortest_slack_link");
    for (uint32_t i = 0; rooted && i < nodes->count && find_level(&all, i); i++) {
        int64_t up = parent_of(&all, i);
        bool given = rest[i][0] != 0 || rest[i][1] != 0 || rest[i][2] != 0;
        double length = 0;
        for (int axis = 0; up >= 0 && axis < host->dimensions; axis++) {
            rest[i][axis] = given ? rest[i][axis] : position[i][axis] - position[up][axis];
            length = hypot(length, rest[i][axis]);
        }
        if (stiffness[i] < 0 || (up >= 0 && length == 0)) {
            refuse(&all, i, stiffness[i] < 0 ? "has a negative stiffness" : "is at the same place");
        } else if (up >= 0 && stiffness[i] == 0) {
            child[up] = stiffness[up] == 0 ? (int32_t)all.id[i] : -1;
            shortest = shortest > 0 ? fmin(shortest, length) : length;
        }
        rooted[i] = up < 0 && !leaf[i];
        leaf_radius = up >= 0 && leaf[i] ? fmax(leaf_radius, radius[i]) : leaf_radius;
        last_level = fmax(last_level, all.level[i]);
    }
    host->derive(host, "leaf_radius", &leaf_radius);
    host->derive(host, "last_level", &last_level);
    host->derive(host, "shortest_slack_link", &shortest);
}
