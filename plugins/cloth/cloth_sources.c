#include "cloth_sources.h"

#include "cloth_remesh.h"
#include "cloth_rest.h"

#include <string.h>

static const double pi = 3.14159265358979323846;

static point point_param(const silt_host *host, const char *name) {
    double value[3];
    host->vector_param(host, name, value);
    return (point){value[0], value[1], value[2]};
}

static void turn(double *a, double *b, double degrees) {
    double cosine = cos(degrees * pi / 180);
    double sine = sin(degrees * pi / 180);
    double turned = cosine * *a - sine * *b;
    *b = sine * *a + cosine * *b;
    *a = turned;
}

// By the source's `rotation` and `position`.
static void place(const silt_host *host, net *cloth) {
    point angles = point_param(host, "rotation");
    angles = host->dimensions == 2 ? (point){0, 0, angles.x} : angles;
    point origin = point_param(host, "position");
    for (uint32_t p = 0; p < cloth->point_count; p++) {
        point at = cloth->points[p];
        turn(&at.y, &at.z, angles.x);
        turn(&at.z, &at.x, angles.y);
        turn(&at.x, &at.y, angles.z);
        cloth->points[p] = add(at, origin);
    }
}

// How many links make up a length.
static double links_in(const net *cloth, double length) {
    return fmax(round(length / (2 * cloth->batch->radius)), 1);
}

// Makes a line of links, whose points are yet to be placed.
static bool lay_chain(net *cloth, double links, bool closed) {
    if (!net_reserve(cloth, links + !closed, links)) {
        return false;
    }
    cloth->face_count = (uint32_t)links;
    cloth->point_count = cloth->face_count + !closed;
    for (uint32_t e = 0; e < cloth->face_count; e++) {
        cloth->faces[e] = (face){.corners = {e, (e + 1) % cloth->point_count}};
    }
    return true;
}

static void lay_square(net *cloth, uint32_t column, uint32_t row, uint32_t columns, uint32_t rows) {
    static const uint32_t steps[2][3][2] = {{{0, 0}, {1, 0}, {1, 1}}, {{0, 0}, {1, 1}, {0, 1}}};
    for (size_t half = 0; half < 2; half++) {
        face *made = &cloth->faces[cloth->face_count++];
        for (size_t k = 0; k < 3; k++) {
            uint32_t u = column + steps[half][k][0];
            uint32_t v = row + steps[half][k][1];
            made->corners[k] = v * (columns + 1) + u;
            made->uvs[k][0] = (float)u / (float)columns;
            made->uvs[k][1] = (float)v / (float)rows;
        }
    }
}

typedef struct grid_place {
    uint32_t row_length, sides;
    float pitch[2];
} grid_place;

// A level sheet faces up, with the top of its texture towards -z.
static void make_grid(const silt_host *host, net *cloth, point size) {
    point along = size.x > 0 ? (point){size.x, 0, 0} : (point){0, 0, size.z};
    point up = size.y > 0 ? (point){0, size.y, 0} : (point){0, 0, -size.z};
    double across = links_in(cloth, norm(along));
    double down = links_in(cloth, norm(up));
    if (!net_reserve(cloth, (across + 1) * (down + 1), 2 * across * down)) {
        return;
    }
    uint32_t columns = (uint32_t)across;
    uint32_t rows = (uint32_t)down;
    cloth->has_uvs = true;
    cloth->side = fmax(norm(along), norm(up));
    for (uint32_t row = 0; row <= rows; row++) {
        for (uint32_t column = 0; column <= columns; column++) {
            cloth->points[cloth->point_count++] =
                add(times(along, column / across - 0.5), times(up, row / down - 0.5));
            if (row < rows && column < columns) {
                lay_square(cloth, column, row, columns, rows);
            }
        }
    }
    place(host, cloth);
    cloth_make_triangles(host, cloth);
    grid_place *places = cloth->batch->field(cloth->batch, "grid_place");
    for (uint32_t p = 0; places && p < cloth->point_count; p++) {
        uint32_t column = p % (columns + 1);
        uint32_t row = p / (columns + 1);
        int sides = (column < columns) + 2 * (column > 0) + 4 * (row < rows) + 8 * (row > 0);
        places[p] = (grid_place){columns + 1,
                                 (uint32_t)sides,
                                 {(float)(norm(along) / across), (float)(norm(up) / down)}};
    }
}

void cloth_generate_sheet(const silt_host *host, silt_batch *batch) {
    net cloth = {.batch = batch};
    point size = point_param(host, "size");
    int sides = (size.x > 0) + (size.y > 0) + (size.z > 0);
    if (sides != host->dimensions - 1 || fmin(fmin(size.x, size.y), size.z) < 0) {
        batch->refuse(batch, host->dimensions == 2
                                 ? "a sheet's `size` is its length, which must be positive"
                                 : "a sheet's `size` is two positive lengths, as [x, z]");
    } else if (fmin(fmin(size.x > 0 ? size.x : INFINITY, size.y > 0 ? size.y : INFINITY),
                    size.z > 0 ? size.z : INFINITY) < 0.5 * batch->radius) {
        batch->refuse(batch, "this sheet is far narrower than its particles; give the group a "
                             "smaller `radius`");
    } else if (host->dimensions == 3) {
        make_grid(host, &cloth, size);
    } else if (lay_chain(&cloth, links_in(&cloth, norm(size)), false)) {
        for (uint32_t p = 0; p < cloth.point_count; p++) {
            cloth.points[p] = times(size, (double)p / cloth.face_count - 0.5);
        }
        place(host, &cloth);
        cloth_make_links(host, &cloth, true);
    }
    net_free(&cloth);
}

// The turn at each joint of a chain of equal links, in an arc, whose ends are this share of its
// length apart.
static double turn_for(double chord, uint32_t links) {
    double low = 0;
    double high = 2 * pi / links;
    for (int halving = 0; halving < 60; halving++) {
        double middle = (low + high) / 2;
        *(sin(links * middle / 2) > chord * links * sin(middle / 2) ? &low : &high) = middle;
    }
    return low;
}

// The way square to a rope in which its slack lies: down, unless the rope itself is upright.
static point sag_of(const silt_host *host, point way) {
    const point choices[] = {
        unit((point){host->gravity[0], host->gravity[1], host->gravity[2]}), {0, -1, 0}, {1, 0, 0}};
    point sag = {0};
    for (size_t k = 0; k < SILT_COUNT(choices) && norm(sag) < 1e-3; k++) {
        sag = subtract(choices[k], times(way, dot(choices[k], way)));
    }
    return unit(sag);
}

void cloth_generate_rope(const silt_host *host, silt_batch *batch) {
    net cloth = {.batch = batch};
    point from = point_param(host, "from");
    point chord = subtract(point_param(host, "to"), from);
    double length = host->param(host, "length") > 0 ? host->param(host, "length") : norm(chord);
    bool slack = length > norm(chord) * (1 + 1e-6);
    if (norm(chord) < 0.5 * batch->radius) {
        batch->refuse(batch, "a rope needs `from` and `to`, at least half a radius apart");
    } else if (length < norm(chord) * (1 - 1e-6)) {
        batch->refuse(batch, "a rope's `length` is too short to reach from `from` to `to`");
    } else if (lay_chain(&cloth, fmax(links_in(&cloth, length), 1 + slack), false)) {
        uint32_t links = cloth.face_count;
        double bend = slack ? turn_for(norm(chord) / length, links) : 0;
        point sag = sag_of(host, unit(chord));
        cloth.points[0] = from;
        for (uint32_t e = 0; e < links; e++) {
            double slope = bend * ((links - 1) / 2.0 - e);
            point way = add(times(unit(chord), cos(slope)), times(sag, sin(slope)));
            cloth.points[e + 1] = add(cloth.points[e], times(way, length / links));
        }
        cloth_make_links(host, &cloth, false);
    }
    net_free(&cloth);
}

static point scaled_point(const silt_welded_mesh *mesh, uint32_t p, point scale) {
    return (point){mesh->points[p][0] * scale.x, mesh->points[p][1] * scale.y,
                   mesh->points[p][2] * scale.z};
}

static point side_of(const silt_welded_mesh *polygon, uint32_t f, point scale) {
    return subtract(scaled_point(polygon, polygon->faces[f][1], scale),
                    scaled_point(polygon, polygon->faces[f][0], scale));
}

// Points at even steps round it.
static bool lay_polygon(net *cloth, const silt_welded_mesh *polygon, point scale) {
    double perimeter = 0;
    for (uint32_t f = 0; f < polygon->face_count; f++) {
        perimeter += norm(side_of(polygon, f, scale));
    }
    if (links_in(cloth, perimeter) < 3) {
        cloth->batch->refuse(cloth->batch, "this polygon is smaller than its particles; give it a "
                                           "larger `scale`, or the group a smaller `radius`");
        return false;
    }
    if (!lay_chain(cloth, links_in(cloth, perimeter), true)) {
        return false;
    }
    double passed = 0;
    for (uint32_t p = 0, f = 0; p < cloth->point_count; p++) {
        double wanted = perimeter * p / cloth->point_count;
        while (f + 1 < polygon->face_count && passed + norm(side_of(polygon, f, scale)) < wanted) {
            passed += norm(side_of(polygon, f++, scale));
        }
        cloth->points[p] = add(scaled_point(polygon, polygon->faces[f][0], scale),
                               times(unit(side_of(polygon, f, scale)), wanted - passed));
    }
    return true;
}

static bool lay_mesh(net *cloth, const silt_welded_mesh *mesh, point scale) {
    if (!net_reserve(cloth, mesh->point_count, mesh->face_count)) {
        return false;
    }
    cloth->point_count = mesh->point_count;
    cloth->face_count = mesh->face_count;
    cloth->has_uvs = mesh->uvs != NULL;
    for (uint32_t p = 0; p < mesh->point_count; p++) {
        cloth->points[p] = scaled_point(mesh, p, scale);
    }
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        cloth->faces[f] = (face){0};
        memcpy(cloth->faces[f].corners, mesh->faces[f], sizeof *mesh->faces);
        if (mesh->uvs) {
            memcpy(cloth->faces[f].uvs, mesh->uvs[f], sizeof *mesh->uvs);
        }
    }
    return cloth_remesh(cloth, 2 * cloth->batch->radius);
}

void cloth_generate_mesh(const silt_host *host, silt_batch *batch) {
    net cloth = {.batch = batch};
    point scale = point_param(host, "scale");
    if (host->dimensions == 2 && lay_polygon(&cloth, batch->mesh, scale)) {
        place(host, &cloth);
        cloth_make_links(host, &cloth, true);
    } else if (host->dimensions == 3 && lay_mesh(&cloth, batch->mesh, scale)) {
        place(host, &cloth);
        cloth_make_triangles(host, &cloth);
    }
    net_free(&cloth);
}
