#include "prism.h"

#include "base/list.h"

static const double most_cells = 2e9; // that a scan may visit

static dvec3 own_point(const prism *shape, dvec3 point) {
    return rotate(conjugate(shape->at.rotation), vsub(point, shape->at.position));
}

dvec3 prism_extent(const prism *shape) {
    bool round = !shape->picture.pixels && shape->dimensions == 3;
    dvec3 extent = {0};
    for (int axis = 0; axis < shape->dimensions; axis++) {
        dvec3 reach = vmul(rotate(conjugate(shape->at.rotation), AXES[axis]), shape->half);
        extent.at[axis] =
            fabs(reach.y) + (round ? hypot(reach.x, reach.z) : fabs(reach.x) + fabs(reach.z));
    }
    return extent;
}

// Half the box in which the centre of such a particle may be.
static dvec3 room_for(const prism *shape, double radius) {
    dvec3 room = shape->half;
    for (int axis = 0; !shape->picture.pixels && axis < shape->dimensions; axis++) {
        room.at[axis] = fmax(room.at[axis] - radius, room.at[axis] / 2) * (1 + 1e-5);
    }
    return room;
}

// Layers that only just fit along a straight edge are whole, so only the round side loses room.
double prism_volume(const prism *shape, double radius) {
    dvec3 half = shape->half;
    if (!shape->picture.pixels && shape->dimensions == 3 && radius > 0) {
        half.x = half.z = room_for(shape, radius).x;
    }
    return shape->share * 4 * half.x * half.y * (shape->dimensions == 3 ? 2 * half.z : 1);
}

// In pixels, from the top left corner.
static void place_in_image(const prism *shape, dvec3 own, double place[2]) {
    place[0] = (1 + own.x / shape->half.x) / 2 * shape->picture.width;
    place[1] = (1 - own.y / shape->half.y) / 2 * shape->picture.height;
}

static int pixel_at(double place, int count) {
    return (int)fmin(fmax(place, 0), count - 1);
}

bool prism_contains(const prism *shape, const double point[3], double radius) {
    dvec3 own = own_point(shape, dvec3_of(point[0], point[1], point[2]));
    dvec3 room = room_for(shape, radius);
    const image *picture = &shape->picture;
    if (!(fabs(own.x) <= room.x && fabs(own.y) <= room.y &&
          (shape->dimensions == 2 || fabs(own.z) <= room.z))) {
        return false;
    }
    if (!picture->pixels) {
        return own.x * own.x + own.z * own.z <= room.x * room.x;
    }
    double place[2];
    place_in_image(shape, own, place);
    return image_pixel(picture, pixel_at(place[0], picture->width),
                       pixel_at(place[1], picture->height))[3] != 0;
}

// Narrows a row's cells, from `ends[0]` to before `ends[1]`, to those about the shape's box.
static void clip_row(const prism *shape, const lattice *grid, const double start[3],
                     double ends[2]) {
    dvec3 own = own_point(shape, dvec3_of(start[0], start[1], start[2]));
    dvec3 step = rotate(conjugate(shape->at.rotation), vscale(AXES[0], grid->pitch[0]));
    for (int axis = 0; axis < shape->dimensions; axis++) {
        double a = (-shape->half.at[axis] - own.at[axis]) / step.at[axis];
        double b = (shape->half.at[axis] - own.at[axis]) / step.at[axis];
        if (!isnan(a) && !isnan(b)) { // otherwise it runs along a face
            ends[0] = fmax(ends[0], floor(fmin(a, b)));
            ends[1] = fmin(ends[1], ceil(fmax(a, b)) + 1);
        }
    }
}

row_spans prism_scan(const prism *shape, const lattice *grid, double radius, sticky_error *errors) {
    row_spans spans = {.bodies = shape->picture.pixels ? UINT32_MAX : 1};
    double rows = grid->cells[1] * grid->cells[2];
    double cell = grid->pitch[0] * grid->pitch[1] * (shape->dimensions == 3 ? grid->pitch[2] : 1);
    if (!(rows + prism_volume(shape, 0) / shape->share / cell <= most_cells)) {
        sticky_fail(errors, SILT_ERROR_LIMIT,
                    "the shape spans over %g places for particles; use a larger radius",
                    most_cells);
        return spans;
    }
    size_t capacity = 0;
    for (uint64_t row = 0; row < (uint64_t)rows && grid->cells[0] > 0; row++) {
        double point[3];
        double ends[2] = {0, grid->cells[0]};
        cell_centre(grid, row * (uint64_t)grid->cells[0], point);
        clip_row(shape, grid, point, ends);
        bool within = false;
        for (uint64_t x = ends[0] < ends[1] ? (uint64_t)ends[0] : UINT64_MAX; (double)x < ends[1];
             x++) {
            point[0] = grid->origin[0] + ((double)x + 0.5) * grid->pitch[0];
            bool begins = !within;
            within = prism_contains(shape, point, radius);
            if (within && begins) {
                if (!array_grow(&spans.items, &capacity, spans.count + 1, sizeof *spans.items)) {
                    silt_out_of_memory(sticky_slot(errors));
                    return spans;
                }
                spans.items[spans.count++] = (row_span){row, (double)x, 0};
            }
            if (within) {
                spans.items[spans.count - 1].to = (double)x + 1;
            }
        }
    }
    return spans;
}

// It takes the pixels whose centres it covers, and always the one that its own centre is on.
uint32_t prism_color(const prism *shape, dvec3 point, double radius) {
    const int counts[2] = {shape->picture.width, shape->picture.height};
    double place[2];
    int first[2];
    int last[2];
    place_in_image(shape, own_point(shape, point), place);
    for (int axis = 0; axis < 2; axis++) {
        double reach = fmax(radius / (2 * shape->half.at[axis]) * counts[axis] - 0.501, 0);
        first[axis] = pixel_at(place[axis] - reach, counts[axis]);
        last[axis] = pixel_at(place[axis] + reach, counts[axis]);
    }
    uint8_t mean[4];
    image_average(&shape->picture, first[0], last[0] + 1, first[1], last[1] + 1, mean);
    return 1U << 24 | (uint32_t)mean[0] << 16 | (uint32_t)mean[1] << 8 | mean[2];
}
