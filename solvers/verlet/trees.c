// Binary trees. Node 0 of each is its root and node 1 the top of its trunk; node k forks into 2 k
// and 2 k + 1. So each level's nodes lie side by side, and a pass over one level keeps a GPU's
// threads busy.
#include "trees.h"

#include <math.h>

static const double pi = 3.14159265358979323846;
static const double wood_density = 600; // kg/m^3

typedef struct species {
    int dimensions, depth;
    double height, angle, decay, variation, thickness, stiffness, leaf_radius, leaf_density;
} species;

typedef struct tree {
    silt_batch *batch;
    uint32_t first;
    float (*position)[3];
    float *radius, *mass, *stiffness, *shade;
    int32_t *parent, *leaf;
} tree;

static double jitter(const species *kind, silt_batch *batch) {
    return 1 + batch->random(batch, -kind->variation, kind->variation);
}

static double normalize(double v[3]) {
    double length = hypot(hypot(v[0], v[1]), v[2]);
    for (int axis = 0; axis < 3; axis++) {
        v[axis] /= length;
    }
    return length;
}

// A direction at right angles to `heading`: in 2D to its left, and in 3D at random.
static void perpendicular(const species *kind, silt_batch *batch, const double heading[3],
                          double side[3]) {
    double turn = kind->dimensions == 2 ? 0 : batch->random(batch, 0, 2 * pi);
    double left[3] = {-heading[1], heading[0] + 1e-12, 0};
    normalize(left);
    const double front[3] = {-heading[2] * left[1], heading[2] * left[0],
                             heading[0] * left[1] - heading[1] * left[0]};
    for (int axis = 0; axis < 3; axis++) {
        side[axis] = cos(turn) * left[axis] + sin(turn) * front[axis];
    }
}

// Two branches have the cross-section of their parent (da Vinci's rule).
static void add_node(const species *kind, tree *grown, uint32_t k, const double heading[3],
                     double length) {
    uint32_t node = grown->first + k;
    uint32_t up = grown->first + k / 2;
    double radius = grown->radius[up] * (kind->dimensions == 2 ? 0.68 : sqrt(0.5));
    bool leaf = k >> (kind->depth - 1);
    length = leaf ? fmax(length, kind->leaf_radius) : length; // so that it can always turn clear
    for (int axis = 0; axis < 3; axis++) {
        grown->position[node][axis] = (float)(grown->position[up][axis] + length * heading[axis]);
    }
    double r = leaf ? kind->leaf_radius : radius;
    double section = kind->dimensions == 2 ? 2 * r : pi * r * r;
    grown->parent[node] = (int32_t)up;
    grown->leaf[node] = leaf;
    grown->radius[node] = (float)r;
    grown->mass[node] =
        (float)(section * (leaf ? kind->leaf_density * r * 4 / 3 : wood_density * length));
    grown->stiffness[node] =
        (float)(kind->stiffness * cbrt(radius / grown->radius[grown->first + 1]));
    grown->shade[node] =
        (float)fmin(fmax(grown->shade[up] + grown->batch->random(grown->batch, -0.07, 0.07), 0), 1);
}

static void grow(const species *kind, tree *grown) {
    silt_batch *batch = grown->batch;
    uint32_t root = grown->first;
    double height = kind->height * jitter(kind, batch);
    double trunks = 0;
    for (int level = 0; level < kind->depth; level++) {
        trunks += pow(kind->decay, level);
    }
    grown->radius[root] = (float)(height * kind->thickness / 2);
    grown->shade[root] = (float)batch->random(batch, 0.1, 0.9);
    double heading[3] = {0.25 * (jitter(kind, batch) - 1), 1,
                         kind->dimensions == 2 ? 0 : 0.25 * (jitter(kind, batch) - 1)};
    normalize(heading);
    add_node(kind, grown, 1, heading, height / trunks);
    grown->stiffness[root + 1] = (float)kind->stiffness;
    grown->mass[root] = grown->mass[root + 1];

    for (uint32_t k = 1; k < 1U << (kind->depth - 1); k++) {
        double side[3];
        for (int axis = 0; axis < 3; axis++) {
            heading[axis] =
                (double)grown->position[root + k][axis] - grown->position[root + k / 2][axis];
        }
        double length = normalize(heading) * kind->decay;
        perpendicular(kind, batch, heading, side);
        for (uint32_t fork = 0; fork < 2; fork++) {
            double angle = kind->angle * jitter(kind, batch) * (fork ? 1 : -1);
            double branch[3];
            for (int axis = 0; axis < 3; axis++) {
                branch[axis] = cos(angle) * heading[axis] + sin(angle) * side[axis];
            }
            add_node(kind, grown, 2 * k + fork, branch, length * jitter(kind, batch));
        }
    }
}

// Along x they are spread evenly and then jostled, which leaves no clumps.
void verlet_generate_trees(const silt_host *host, silt_batch *nodes) {
    species kind = {host->dimensions,
                    (int)host->param(host, "depth"),
                    host->param(host, "height"),
                    host->param(host, "branch_angle") * pi / 180,
                    host->param(host, "length_decay"),
                    host->param(host, "variation"),
                    host->param(host, "thickness"),
                    host->param(host, "trunk_stiffness"),
                    nodes->radius,
                    host->param(host, "density")};
    double count = host->param(host, "count");
    double middle[3];
    double size[3];
    host->vector_param(host, "position", middle);
    host->vector_param(host, "size", size);
    nodes->resize(nodes, ldexp(count, kind.depth));
    tree grown = {nodes,
                  0,
                  nodes->field(nodes, "position"),
                  nodes->field(nodes, "radius"),
                  nodes->field(nodes, "mass"),
                  nodes->field(nodes, "stiffness"),
                  nodes->field(nodes, "shade"),
                  nodes->field(nodes, "parent"),
                  nodes->field(nodes, "leaf")};
    for (uint32_t t = 0; grown.leaf && grown.first < nodes->count;
         t++, grown.first += 1U << kind.depth) {
        for (int axis = 0; axis < kind.dimensions; axis++) {
            double along = axis == 0 ? (t + nodes->random(nodes, 0.1, 0.9)) / count
                                     : nodes->random(nodes, 0, 1);
            grown.position[grown.first][axis] = (float)(middle[axis] + size[axis] * (along - 0.5));
        }
        grow(&kind, &grown);
    }
}
