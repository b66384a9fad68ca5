#include "cloth_shapes.h"

#include "base/vector.h"

triangles sheet_triangles(uint32_t columns, uint32_t rows, uint32_t sheets) {
    uint32_t(*faces)[3] = test_alloc((size_t)2 * columns * rows * sheets, sizeof *faces);
    size_t count = 0;
    REQUIRE(columns > 0 && rows > 0);
    for (uint32_t p = 0; p < columns * rows * sheets; p++) {
        if (p % columns + 1 < columns && p / columns % rows + 1 < rows) {
            const uint32_t square[2][3] = {{p, p + 1, p + columns + 1},
                                           {p, p + columns + 1, p + columns}};
            memcpy(faces[count], square, sizeof square);
            count += 2;
        }
    }
    return (triangles){read_particles().x, (const uint32_t(*)[3])faces, count};
}

typedef struct bounds {
    float low[3], high[3];
} bounds;

static bounds bounds_of(triangles of, size_t face) {
    bounds made;
    for (size_t axis = 0; axis < 3; axis++) {
        float a = of.points[of.faces[face][0]][axis];
        float b = of.points[of.faces[face][1]][axis];
        float c = of.points[of.faces[face][2]][axis];
        REQUIRE(isfinite(a + b + c));
        made.low[axis] = fminf(fminf(a, b), c);
        made.high[axis] = fmaxf(fmaxf(a, b), c);
    }
    return made;
}

static bool overlap(const bounds *a, const bounds *b) {
    return a->low[0] <= b->high[0] && b->low[0] <= a->high[0] && a->low[1] <= b->high[1] &&
           b->low[1] <= a->high[1] && a->low[2] <= b->high[2] && b->low[2] <= a->high[2];
}

static double volume(dvec3 a, dvec3 b, dvec3 c, dvec3 d) {
    return dot(vsub(b, a), cross(vsub(c, a), vsub(d, a)));
}

static bool pierces(triangles a, uint32_t from, uint32_t to, triangles b, size_t face) {
    dvec3 corners[3];
    for (size_t k = 0; k < 3; k++) {
        uint32_t corner = b.faces[face][k];
        if (a.points == b.points && (corner == from || corner == to)) {
            return false;
        }
        corners[k] = from_floats(b.points[corner]);
    }
    dvec3 p = from_floats(a.points[from]);
    dvec3 q = from_floats(a.points[to]);
    double least = 1e-6 * pow(length(vsub(q, p)), 3); // what lies in one plane crosses nothing
    double above = volume(corners[0], corners[1], corners[2], p);
    double below = volume(corners[0], corners[1], corners[2], q);
    int sides = 0;
    for (size_t k = 0; k < 3; k++) {
        sides += volume(p, q, corners[k], corners[(k + 1) % 3]) > 0;
    }
    return fmin(above, below) < -least && fmax(above, below) > least && sides % 3 == 0;
}

size_t count_crossings(triangles a, triangles b) {
    bounds *boxes = test_alloc(b.count, sizeof *boxes);
    for (size_t g = 0; g < b.count; g++) {
        boxes[g] = bounds_of(b, g);
    }
    size_t count = 0;
    for (size_t f = 0; f < a.count; f++) {
        bounds own = bounds_of(a, f);
        for (size_t g = 0; g < b.count; g++) {
            for (size_t k = 0; k < 3 && overlap(&own, &boxes[g]); k++) {
                count += pierces(a, a.faces[f][k], a.faces[f][(k + 1) % 3], b, g);
            }
        }
    }
    return count;
}

double mean_radius(void) {
    particles now = read_particles();
    dvec3 middle = {0};
    for (uint32_t i = 0; i < now.count; i++) {
        middle = vadd(middle, vscale(from_floats(now.x[i]), 1.0 / now.count));
    }
    double sum = 0;
    for (uint32_t i = 0; i < now.count; i++) {
        sum += length(vsub(from_floats(now.x[i]), middle));
    }
    return sum / now.count;
}
