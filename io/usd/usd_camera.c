#include "usd_camera.h"

#include "base/look_at.h"

// USD measures a lens in tenths of the scene's unit, so this is a full frame's 36 mm.
static const double film_width = 0.36;
static const double tenths = 10;

#define SINGLE(text, count)                                                                        \
    { text, .shape = USD_SINGLE, .width = (count), .digits = 9 }
static const usd_attribute focal_length = SINGLE("float focalLength", 1);
static const usd_attribute apertures[2] = {SINGLE("float horizontalAperture", 1),
                                           SINGLE("float verticalAperture", 1)};
static const usd_attribute focus_distance = SINGLE("float focusDistance", 1);
static const usd_attribute clipping_range = SINGLE("float2 clippingRange", 2);
static const usd_attribute shutter[2] = {SINGLE("double shutter:open", 1),
                                         SINGLE("double shutter:close", 1)};
static const usd_attribute projection = {"token projection", .scalar = USD_TOKEN,
                                         .shape = USD_SINGLE};
static const usd_attribute transform = {"matrix4d xformOp:transform", .shape = USD_MATRIX,
                                        .width = 4, .digits = 9};

static void put_float(usd_layer *layer, usd_prim *prim, const usd_attribute *attribute,
                      double value) {
    usd_put(layer, prim, attribute, &(float){(float)value}, 0, 1);
}

// It looks along its own -z.
static void put_pose(usd_layer *layer, usd_prim *prim, dvec3 eye, camera_axes axes) {
    float rows[4][4] = {[3][3] = 1};
    to_floats(axes.right, rows[0]);
    to_floats(axes.up, rows[1]);
    to_floats(vsub((dvec3){0}, axes.ahead), rows[2]);
    to_floats(eye, rows[3]);
    usd_put(layer, prim, &transform, rows, sizeof rows[0], 4);
}

void usd_put_camera(usd_layer *layer, const silt_view *view, const silt_world_desc *world) {
    usd_prim *prim = usd_define(layer, &layer->root, "Camera", "camera",
                                "uniform token[] xformOpOrder = [\"xformOp:transform\"]\n");
    bool flat = world->dimensions == 2;
    dvec3 diagonal = vsub(from_floats(world->max), from_floats(world->min));
    double size = hypot(hypot(diagonal.x, diagonal.y), flat ? 0 : diagonal.z);
    dvec3 target = dvec3_of(view->target[0], view->target[1], flat ? 0 : view->target[2]);
    dvec3 eye = flat ? dvec3_of(target.x, target.y, size) : from_floats(view->position);
    put_pose(layer, prim, eye,
             flat ? flat_axes() : look_at(view->position, view->target, view->up));

    bool parallel = flat || view->orthographic;
    const char *kind = parallel ? "orthographic" : "perspective";
    double aspect = (double)view->width / view->height;
    double height = parallel ? tenths * view->span : film_width / aspect;
    usd_put(layer, prim, &projection, kind, 1, strlen(kind));
    put_float(layer, prim, &apertures[0], height * aspect);
    put_float(layer, prim, &apertures[1], height);
    if (!parallel) {
        put_float(layer, prim, &focal_length, height / 2 / tan(view->fov * M_PI / 360));
    }

    // A picture has no clipping planes, so these keep well clear of the domain.
    double distance = length(vsub(eye, target));
    double farthest = length(vsub(eye, from_floats(world->min))) + size;
    const float range[2] = {(float)(fmin(distance, size) / 1000), (float)(100 * farthest)};
    usd_put(layer, prim, &clipping_range, range, 0, 1);
    put_float(layer, prim, &focus_distance, distance);
    if (view->shutter > 0) {
        put_float(layer, prim, &shutter[0], -view->shutter / 2);
        put_float(layer, prim, &shutter[1], view->shutter / 2);
    }
}
