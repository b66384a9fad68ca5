// What `silt record` puts in an EXR file, against rays that the test casts at exact shapes.
#include "base/vector.h"
#include "tests/support/command.h"
#include "tests/support/exr_picture.h"
#include "tests/support/pixels.h"

#include <stb/stb_image.h>

#ifdef SILT_HAVE_OPENEXR
enum { FPS = 24 };

#define V dvec3_of
#define SETTING                                                                                    \
    "size: [200, 100]\nfps: 24\ndomain: {min: [-8, -2, -8], max: [8, 8, 8]}\nshadows: false\n"
#define STILL_CAMERA "camera: {position: [1, 2, 5], target: [0, 0, 0], fov: 40}\n"

typedef struct camera {
    dvec3 position, target, position_rate, target_rate;
    double fov, span; // one is 0
    double fov_rate, span_rate;
} camera;

static const camera still_camera = {.position = {{1, 2, 5}}, .fov = 40};

// A sphere if it has a radius, and otherwise a box. It has turned at its spin for `age`.
typedef struct shape {
    double object, id; // the id is negative if it is that of any nearby particle of the first group
    dvec3 centre, half, velocity, spin;
    double radius, age;
} shape;

typedef struct hit {
    const shape *what;
    double depth;
    dvec3 point, normal;
} hit;

typedef struct tolerances {
    double depth, normal, motion; // metres, the length of the difference, and pixels
    double outline;               // pixels this near one are not checked
    double reach;                 // from a surface to the particle whose id it has
} tolerances;

// Across, up and ahead.
static void axes_of(camera eye, dvec3 axes[3]) {
    axes[2] = normalize(vsub(eye.target, eye.position));
    axes[0] = normalize(cross(axes[2], AXES[1]));
    axes[1] = cross(axes[0], axes[2]);
}

static double pixels_a_metre(camera eye, double depth) {
    return HEIGHT / (eye.span + 2 * depth * tan(eye.fov * M_PI / 360));
}

// From the middle of the picture, to the right and up.
static dvec3 project(camera eye, dvec3 point, dvec3 velocity, double later) {
    eye.position = vadd(eye.position, vscale(eye.position_rate, later));
    eye.fov += eye.fov_rate * later;
    eye.span += eye.span_rate * later;
    eye.target = vadd(eye.target, vscale(eye.target_rate, later));
    dvec3 axes[3];
    axes_of(eye, axes);
    dvec3 seen = vsub(vadd(point, vscale(velocity, later)), eye.position);
    return vscale(V(dot(seen, axes[0]), dot(seen, axes[1]), 0),
                  pixels_a_metre(eye, dot(seen, axes[2])));
}

static hit meet(const shape *body, dvec3 from, dvec3 along) {
    quaternion turn = from_rotation_vector(vscale(body->spin, body->age));
    dvec3 o = rotate(conjugate(turn), vsub(from, body->centre));
    dvec3 d = rotate(conjugate(turn), along);
    hit found = {.what = body, .depth = -INFINITY};
    double leaves = INFINITY;
    if (body->radius > 0) {
        double b = dot(o, d);
        found.depth =
            (-b - sqrt(b * b - dot(d, d) * (dot(o, o) - body->radius * body->radius))) / dot(d, d);
        found.normal = normalize(vadd(o, vscale(d, found.depth)));
    }
    for (int k = 0; body->radius == 0 && k < 3; k++) {
        double side = signbit(d.at[k]) ? 1 : -1;
        double enters = (side * body->half.at[k] - o.at[k]) / d.at[k];
        leaves = fmin(leaves, (-side * body->half.at[k] - o.at[k]) / d.at[k]);
        found.normal = enters > found.depth ? vscale(AXES[k], side) : found.normal;
        found.depth = fmax(found.depth, enters);
    }
    found.normal = rotate(turn, found.normal);
    found.point = vadd(from, vscale(along, found.depth));
    return found.depth > 0 && found.depth <= leaves ? found : (hit){.depth = 1e10};
}

static hit cast(camera eye, const shape *shapes, double x, double y) {
    dvec3 axes[3];
    axes_of(eye, axes);
    dvec3 aside = vscale(vadd(vscale(axes[0], x - WIDTH / 2.0), vscale(axes[1], HEIGHT / 2.0 - y)),
                         1 / pixels_a_metre(eye, 1));
    hit nearest = {.depth = 1e10};
    for (const shape *body = shapes; body->object > 0; body++) {
        hit found = eye.span > 0 ? meet(body, vadd(eye.position, aside), axes[2])
                                 : meet(body, eye.position, vadd(axes[2], aside));
        nearest = found.depth < nearest.depth ? found : nearest;
    }
    return nearest;
}

static bool is_near_outline(camera eye, const shape *shapes, double x, double y, double margin) {
    hit middle = cast(eye, shapes, x, y);
    bool near = false;
    for (int k = 0; k < 8; k++) {
        hit beside =
            cast(eye, shapes, x + margin * cos(k * M_PI / 4), y + margin * sin(k * M_PI / 4));
        near |= beside.what != middle.what || (middle.what && middle.what->radius == 0 &&
                                               dot(beside.normal, middle.normal) < 0.5);
    }
    return near;
}

static exr_picture record(const char *scene, int frame, const char *option) {
    write_scratch("s.yaml", scene);
    SILT(0, "record", "s.yaml", "-o", "a.exr", "--force", "--passes", "depth,normal,motion,id",
         "--frames", test_format("%d:%d", frame, frame), "--gl-debug", option);
    return read_exr("a.exr");
}

static dvec3 motion_of(camera eye, hit found) {
    const shape *body = found.what;
    dvec3 velocity = vadd(body->velocity, cross(body->spin, vsub(found.point, body->centre)));
    return vscale(
        vsub(project(eye, found.point, velocity, 1e-5), project(eye, found.point, velocity, -1e-5)),
        1 / 2e-5 / FPS);
}

// `shapes` ends with a zero. A `flat` scene is seen from +z.
static void check_passes(const exr_picture *file, camera eye, const shape *shapes,
                         tolerances allowed, bool flat) {
    static const shape nothing = {0};
    particles near = allowed.reach > 0 ? read_particles() : (particles){0};
    int seen[16] = {0};
    double worst[3] = {0};
    for (int i = 0; i < PIXELS; i++) {
        int row = i / WIDTH;
        double x = i % WIDTH + 0.5;
        hit found = cast(eye, shapes, x, row + 0.5);
        if (is_near_outline(eye, shapes, x, row + 0.5, allowed.outline)) {
            continue;
        }
        const shape *body = found.what ? found.what : &nothing;
        double object = plane_of(file, "objectId.X")[i];
        double id = plane_of(file, "id.X")[i];
        CHECK(object == body->object &&
                  (body->id < 0 ? id >= 1 && id <= near.count &&
                                      length(vsub(from_floats(near.x[(size_t)id - 1]),
                                                  found.point)) <= allowed.reach
                                : id == body->id),
              "pixel %g, %d has object %g and id %g, not %g and %g", x, row, object, id,
              body->object, body->id);
        dvec3 normal =
            V(plane_of(file, "N.X")[i], plane_of(file, "N.Y")[i], plane_of(file, "N.Z")[i]);
        dvec3 motion = V(plane_of(file, "forward.u")[i], plane_of(file, "forward.v")[i], 0);
        double errors[3] = {fabs(plane_of(file, "Z")[i] - (flat ? 0 : found.depth)),
                            flat ? 0 : length(vsub(normal, found.normal)),
                            length(found.what ? vsub(motion, motion_of(eye, found)) : motion)};
        CHECK(errors[0] <= allowed.depth && errors[1] <= allowed.normal &&
                  errors[2] <= allowed.motion,
              "pixel %g, %d of object %g is off by %g m, by %g in its normal, and by %g pixels of "
              "motion",
              x, row, object, errors[0], errors[1], errors[2]);
        for (int k = 0; k < 3; k++) {
            worst[k] = fmax(worst[k], errors[k]);
        }
        seen[found.what ? found.what - shapes : 15]++;
    }
    for (int k = 0; shapes[k].object > 0; k++) {
        CHECK(seen[k] > 50, "only %d pixels of shape %d were checked", seen[k], k);
    }
    report("passes are within %.2g m, %.2g of a normal and %.2g pixels", worst[0], worst[1],
           worst[2]);
}

static const tolerances exact = {.depth = 1e-3, .normal = 5e-3, .motion = 0.02, .outline = 0.75};

static dvec3 fallen(dvec3 start, dvec3 velocity, double time) {
    return vadd(vadd(start, vscale(velocity, time)), V(0, -9.81 / 2 * time * time, 0));
}

static void check_falling(const char *keys, camera eye, const char *option) {
    const double time = 6.0 / FPS;
    write_scratch("p.csv", "x,y,z,vx,vy,vz,radius\n-2,1,0,1,0,0.5,0.6\n2,0.5,0.5,0,1,0,0.4\n");
    exr_picture file = record(
        test_format(
            SETTING
            "%sgroups: {none: {solver: vfx}, a: {solver: vfx, sources: [{file: p.csv}]}}\n"
            "colliders: [{shape: sphere, radius: 0.7, position: [0, -0.8, 0], spin: [0, 0, 90]},\n"
            "  {shape: box, size: [1, 0.6, 0.8], position: [0.3, 1, 0], velocity: [-1, 0, 0], "
            "spin: [0, 90, 0]}]",
            keys),
        6, option);
    const shape shapes[] = {
        {2, 1, fallen(V(-2, 1, 0), V(1, 0, 0.5), time), .velocity = V(1, -9.81 * time, 0.5),
         .radius = 0.6},
        {2, 2, fallen(V(2, 0.5, 0.5), V(0, 1, 0), time), .velocity = V(0, 1 - 9.81 * time, 0),
         .radius = 0.4},
        {3, 0, V(0, -0.8, 0), .spin = V(0, 0, M_PI / 2), .radius = 0.7},
        {4, 0, V(0.3 - time, 1, 0), V(0.5, 0.3, 0.4), V(-1, 0, 0), V(0, M_PI / 2, 0), .age = time},
        {.object = 0},
    };
    check_passes(&file, eye, shapes, exact, false);
}

SLOW_TEST(passes, of_falling_spheres_and_spinning_colliders_under_a_panning_camera) {
    check_falling(
        "camera: {fov: 40, ease: linear, keyframes: [{time: 0, position: [1, 2, 5], target: "
        "[-0.5, 0, 0]}, {time: 1, position: [1, 3, 5], target: [1.5, 0, 0]}]}\n",
        (camera){V(1, 2.25, 5), V(0, 0, 0), V(0, 1, 0), V(2, 0, 0), .fov = 40}, NULL);
}

VALIDATION_TEST(passes, are_the_same_in_every_way_of_drawing) {
    check_falling(STILL_CAMERA, still_camera, "--supersample=2");
    check_falling(STILL_CAMERA, still_camera, "--supersample=3");
    check_falling(STILL_CAMERA, still_camera, "--gles");
    check_falling(STILL_CAMERA "shutter: {open: 0.5, samples: 4}\nbloom: 1\n", still_camera,
                  "--transparent");
    check_falling(
        "camera: {position: [1, 2, 5], target: [0, 0, 0], projection: orthographic, span: 4}\n",
        (camera){V(1, 2, 5), .span = 4}, NULL);
}

VALIDATION_TEST(passes, follow_a_zoom) {
    check_falling("camera: {position: [1, 2, 5], target: [0, 0, 0], ease: linear, keyframes: "
                  "[{time: 0, fov: 45}, {time: 1, fov: 25}]}\n",
                  (camera){V(1, 2, 5), .fov = 40, .fov_rate = -20}, NULL);
    check_falling("camera: {position: [1, 2, 5], target: [0, 0, 0], projection: orthographic, "
                  "ease: linear, keyframes: [{time: 0, span: 3.5}, {time: 1, span: 5.5}]}\n",
                  (camera){V(1, 2, 5), .span = 4, .span_rate = 2}, NULL);
}

VALIDATION_TEST(passes, of_cloth_instances_and_the_floor) {
    write_scratch("p.csv", "x,y,z,vx,vy,vz,radius\n1.5,0,0,0,2,0,0.8\n");
    const char *scene = SETTING
        "camera: {position: [1, 4, 3], target: [0, 0, 0], fov: 40}\nfloor: true\ngroups:\n"
        "  a: {solver: cloth, radius: 0.1, sources: [{generate: sheet, position: [-1, 0, 0], size: "
        "2, "
        "velocity: [1, -2, 0]}]}\n"
        "  b: {solver: vfx, sources: [{file: p.csv}], style: {mesh: {file: cube.obj}, tumble: 0}}";
    write_scratch("cube.obj",
                  "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\n"
                  "f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n");
    exr_picture file = record(scene, 0, NULL);
    load_scene(scene);
    double half = 0.8 / sqrt(3);
    const shape shapes[] = {
        {1, -1, V(-1, 0, 0), V(1, 0, 1), .velocity = V(1, -2, 0)},
        {2, 1, V(1.5, 0, 0), V(half, half, half), .velocity = V(0, 2, 0)},
        {3, 0, V(0, -2, 0), .half = V(1e3, 0, 1e3)},
        {.object = 0},
    };
    tolerances allowed = exact;
    allowed.reach = 0.2 * sqrt(2); // the longest edge
    check_passes(&file, (camera){V(1, 4, 3), .fov = 40}, shapes, allowed, false);
}

// Its surface is known only to within a particle.
VALIDATION_TEST(passes, of_a_ball_of_liquid) {
    const char *scene = SETTING STILL_CAMERA
        "groups: {a: {solver: vfx, radius: 0.05, style: {draw: surface}, sources: "
        "[{fill: sphere, position: [0, 0, 0], radius: 1.2, velocity: [2, 1, 0]}]}}";
    exr_picture file = record(scene, 0, NULL);
    load_scene(scene);
    const shape shapes[] = {{1, -1, .velocity = V(2, 1, 0), .radius = 1.2}, {.object = 0}};
    check_passes(&file, still_camera, shapes, (tolerances){0.15, 0.5, 0.1, 6, 0.3}, false);
}

VALIDATION_TEST(passes, in_2d) {
    const double time = 6.0 / FPS;
    write_scratch("p.csv", "x,y,vx,vy,radius\n-2,1,1,0,0.6\n2,0.5,0,1,0.4\n");
    exr_picture file =
        record("dimensions: 2\nsize: [200, 100]\nfps: 24\ndomain: {min: [-8, -8], max: [8, 8]}\n"
               "camera: {span: 4, ease: linear, keyframes: [{time: 0, target: [-0.5, 0]}, {time: "
               "1, target: [1.5, 0]}]}\n"
               "groups: {a: {solver: vfx, sources: [{file: p.csv}]}}\n"
               "colliders: [{shape: box, size: [2, 0.6], position: [0, -1], spin: 90}]",
               6, NULL);
    const shape shapes[] = {
        {1, 1, fallen(V(-2, 1, 0), V(1, 0, 0), time), .velocity = V(1, -9.81 * time, 0),
         .radius = 0.6},
        {1, 2, fallen(V(2, 0.5, 0), V(0, 1, 0), time), .velocity = V(0, 1 - 9.81 * time, 0),
         .radius = 0.4},
        {2, 0, V(0, -1, 0), V(1, 0.3, 0.1), .spin = V(0, 0, M_PI / 2), .age = time},
        {.object = 0},
    };
    check_passes(&file, (camera){V(0, 0, 5), V(0, 0, 0), V(2, 0, 0), V(2, 0, 0), .span = 4}, shapes,
                 exact, true);
}

static const char *const color_channels[] = {"R", "G", "B"};

// A transparent EXR, divided by its alpha and put in sRGB, is the PNG. Laid over the background in
// linear light, it is the opaque EXR. A stop of exposure doubles it, and a tone map leaves it
// alone.
VALIDATION_TEST(passes, color_is_linear_and_premultiplied) {
    write_scratch("p.csv", "x,y,z,radius\n-1,0,0,0.8\n");
    write_scratch("q.csv", "x,y,z,radius\n0,0,1,0.8\n");
    const char *scene = SETTING STILL_CAMERA
        "background: [0.2, 0.4, 0.6]\nsupersample: 2\ngroups:\n"
        "  a: {solver: vfx, sources: [{file: p.csv}], style: {color: [0.8, 0.4, 0.1]}}\n"
        "  b: {solver: vfx, sources: [{file: q.csv}], style: {color: [0.1, 0.8, 0.3], opacity: "
        "0.4}}";
    exr_picture opaque = record(scene, 0, NULL);
    exr_picture clear = record(scene, 0, "--transparent");
    exr_picture bright =
        record(test_format("%s\nexposure: 3\ntonemap: filmic", scene), 0, "--transparent");
    write_scratch("s.yaml", scene);
    SILT(0, "record", "s.yaml", "-o", "a.png", "--frames", "1", "--transparent");
    uint8_t *png = stbi_load(scratch_path("a.png"), &(int){0}, &(int){0}, NULL, 4);
    int partial = 0;
    for (int i = 0; i < 3 * PIXELS; i++) {
        double alpha = plane_of(&clear, "A")[i / 3];
        double own = plane_of(&clear, color_channels[i % 3])[i / 3];
        double whole = plane_of(&opaque, color_channels[i % 3])[i / 3];
        NEAR(plane_of(&opaque, "A")[i / 3], 1, 0);
        const uint8_t *bytes = png + (ptrdiff_t)(i / 3) * 4;
        NEAR(255 * alpha, bytes[3], 1);
        NEAR(alpha > 0.01 ? 255 * to_srgb(own / alpha) : bytes[i % 3], bytes[i % 3], 1);
        NEAR(own + (1 - alpha) * to_linear(0.2 * (1 + i % 3)), whole, 2e-3);
        NEAR(plane_of(&bright, color_channels[i % 3])[i / 3], 8 * own, 0.02 * own + 8 * 0x1p-24);
        partial += fabs(alpha - 0.4) < 0.01;
    }
    stbi_image_free(png);
    REQUIRE(partial > 1000);
}

// The sun is overhead, so the ball's shadow is the disc below it.
VALIDATION_TEST(passes, a_shadow_catcher_keeps_the_shadow_in_alpha) {
    static const char *const catchers[] = {"floor: {shadow_catcher: true}",
                                           "colliders: [{shape: box, size: [80, 1, 80], position: "
                                           "[0, -2.5, 0], shadow_catcher: true}]"};
    const camera eye = {V(0, 1, 8), V(0, -0.5, 0), .fov = 40};
    const shape shapes[] = {
        {1, 1, V(0, 1, 0), .radius = 1}, {2, 0, V(0, -2, 0), .half = V(40, 0, 40)}, {.object = 0}};
    write_scratch("p.csv", "x,y,z,radius\n0,1,0,1\n");
    for (size_t k = 0; k < SILT_COUNT(catchers); k++) {
        exr_picture file = record(
            test_format(
                "size: [200, 100]\ndomain: {min: [-8, -2, -8], max: [8, 8, 8]}\nlight: [0, 1, 0]\n"
                "camera: {position: [0, 1, 8], target: [0, -0.5, 0], fov: 40}\n"
                "groups: {a: {solver: vfx, sources: [{file: p.csv}]}}\n%s",
                catchers[k]),
            0, "--transparent");
        int shaded = 0;
        for (int i = 0; i < PIXELS; i++) {
            int row = i / WIDTH;
            hit found = cast(eye, shapes, i % WIDTH + 0.5, row + 0.5);
            if (found.what != &shapes[1] ||
                is_near_outline(eye, shapes, i % WIDTH + 0.5, row + 0.5, 2)) {
                continue;
            }
            double alpha = plane_of(&file, "A")[i];
            double away = hypot(found.point.x, found.point.z);
            CHECK(away < 0.8 ? alpha > 0.4 && alpha < 1 : away < 1.3 || alpha < 0.02,
                  "alpha is %g, at %g m from the shadow's middle", alpha, away);
            for (int c = 0; c < 3; c++) {
                NEAR(plane_of(&file, color_channels[c])[i], 0, 0);
            }
            shaded += away < 0.8;
        }
        REQUIRE(shaded > 50);
    }
}
#endif
