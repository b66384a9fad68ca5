// Reading the shape of `fill: cylinder` and `fill: image`.
#include "scene_shapes.h"

#include "io/image/exif.h"

#include <float.h>

static prism read_pose(reader *in, const silt_scene *scene, const node *map) {
    silt_motion motion = {0};
    scene_domain_centre(scene, motion.position);
    read_point(in, node_find(map, "position"), motion.position);
    read_angles(in, node_find(map, "rotation"), motion.rotation);
    return (prism){.dimensions = in->dimensions,
                   .at = {from_floats(motion.position),
                          from_euler(vscale(from_floats(motion.rotation), M_PI / 180))}};
}

prism read_cylinder(reader *in, const silt_scene *scene, const node *map) {
    prism shape = read_pose(in, scene, map);
    double radius = 0;
    double height = 0;
    if (!read_number(in, node_find(map, "radius"), FLT_MIN, FLT_MAX, &radius) ||
        !read_number(in, node_find(map, "length"), FLT_MIN, FLT_MAX, &height)) {
        reader_fail(in, map, "a cylinder needs a `radius` and a `length`");
    }
    bool flat = in->dimensions == 2;
    shape.half = vscale(dvec3_of(radius, height / 2, flat ? 0 : radius), in->length_scale);
    shape.share = flat ? 1 : M_PI / 4;
    return shape;
}

// Makes each pixel clear or opaque, and returns the share that is opaque.
static double read_mask(reader *in, const node *map, image *picture) {
    double threshold = 0.5;
    double tolerance = 0.2;
    float background[3] = {0};
    read_number(in, node_find(map, "threshold"), 0, 1, &threshold);
    bool keyed = read_color(in, node_find(map, "background"), background);
    if (read_number(in, node_find(map, "tolerance"), 0, 1, &tolerance) && !keyed) {
        reader_fail(in, node_find(map, "tolerance"), "it needs a `background` to compare with");
    }
    size_t count = (size_t)picture->width * (size_t)picture->height;
    size_t opaque = 0;
    for (uint8_t *pixel = picture->pixels; pixel < picture->pixels + 4 * count; pixel += 4) {
        bool differs = !keyed;
        for (int channel = 0; !differs && channel < 3; channel++) {
            differs = fabs(pixel[channel] - 255.0 * background[channel]) > 255 * tolerance + 0.5;
        }
        pixel[3] = differs && pixel[3] > 0 && pixel[3] >= 255 * threshold ? 255 : 0;
        opaque += pixel[3] / 255;
    }
    if (opaque == 0) {
        reader_fail(in, node_find(map, "file"),
                    "there is nothing to fill: every pixel has an alpha below the `threshold` of "
                    "%g%s",
                    threshold, keyed ? ", or the colour of the `background`" : "");
    }
    return (double)opaque / (double)count;
}

// A width, or a list of that, the height and perhaps the depth.
static dvec3 read_size(reader *in, const silt_scene *scene, const node *map, const image *picture,
                       double least_depth) {
    const silt_world_desc *world = &scene->world;
    const node *value = node_find(map, "size");
    double aspect = (double)picture->width / picture->height;
    dvec3 size = {0};
    if (value && value->kind == NODE_LIST) {
        if (value->count < 2 || value->count > (size_t)in->dimensions) {
            reader_fail(in, value, "expected a width, or [width, height%s]",
                        in->dimensions == 3 ? "], or [width, height, depth" : "");
        }
        double *next = size.at;
        for (const node *item = value->first; item && reader_ok(in); item = item->next) {
            read_number(in, item, FLT_MIN, FLT_MAX, next++);
        }
    } else {
        size.x = 0.8 / in->length_scale *
                 fmin(world->max[0] - world->min[0], (world->max[1] - world->min[1]) * aspect);
        read_number(in, value, FLT_MIN, FLT_MAX, &size.x);
        size.y = size.x / aspect;
    }
    const node *depth = node_find(map, "depth");
    if (is_given(in, depth) && (size.z > 0 || in->dimensions == 2)) {
        reader_fail(in, depth, size.z > 0 ? "`size` has a depth already" : "the scene is 2D");
    }
    read_number(in, depth, FLT_MIN, FLT_MAX, &size.z);
    size = vscale(size, in->length_scale);
    size.z = in->dimensions == 2 ? 0 : fmax(size.z, least_depth);
    return size;
}

prism read_image_shape(reader *in, const silt_scene *scene, const node *map, double least_depth) {
    prism shape = read_pose(in, scene, map);
    const node *file = node_find(map, "file");
    const char *path = read_path(in, file);
    if (!path) {
        reader_fail(in, map, "an image needs a `file`");
        return shape;
    }
    silt_error cause;
    shape.picture = image_read_upright(path, IMAGE_MAX_SIDE, &cause);
    if (!shape.picture.pixels) {
        reader_fail_from(in, file, &cause);
        return shape;
    }
    shape.share = read_mask(in, map, &shape.picture);
    shape.half = vscale(read_size(in, scene, map, &shape.picture, least_depth), 0.5);
    return shape;
}
