#include "scene_keys.h"

#include <float.h>
#include <silt/io.h>

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define MOTION "position", "rotation", "keyframes", "ease", "loop", "spin"
#define MESH "file", "points", "model", "triangles"
#define ANIMATED_MESH MESH, "scale", "animation", "fps", "repeat", "first"

// Values

const char *const flag_words[] = {"false", "true", "no", "yes", "off", "on", "0", "1", NULL};
const char *const path_keys[] = {"file", "texture", "environment", NULL};
const char *const animation_keys[] = {"keyframes", "ease", "loop", NULL};
const char *const keyframe_keys[] = {"time", "value", NULL};
const char *const ease_words[] = {
    [SILT_EASE_LINEAR] = "linear", [SILT_EASE_SMOOTH] = "smooth", [SILT_EASE_STEP] = "step", NULL};
const char *const mesh_keys[] = {MESH, NULL};
const char *const model_words[] = {"bumpy_ball", NULL};
const char *const pose_keys[] = {"time", "position", "rotation", NULL};
const animated_key motion_animated[] = {
    {"position", .kind = AS_POINT}, {"rotation", .kind = AS_ANGLES}, {0}};

// The top level

const char *const top_keys[] = {
    "dimensions", "domain",      "gravity",     "seed",    "fps",         "frames", "size",
    "background", "supersample", "transparent", "light",   "shadows",     "floor",  "camera",
    "groups",     "colliders",   "forces",      "probes",  "bench",       "period", "preroll",
    "exposure",   "tonemap",     "bloom",       "shutter", "environment", NULL};
const animated_key world_animated[] = {{"gravity", .kind = AS_VECTOR}, {0}};
const char *const domain_keys[] = {"min", "max", "walls", "restitution", "friction", "slip", NULL};
const char *const wall_words[] = {[SILT_WALL_CLOSED] = "closed",
                                  [SILT_WALL_OPEN] = "open",
                                  [SILT_WALL_PERIODIC] = "periodic",
                                  NULL};
const char *const bench_keys[] = {"count",    "warmup", "frames", "energy_tolerance",
                                  "pictures", "limits", NULL};

// The picture

const animated_key picture_animated[] = {{"background", .kind = AS_COLOR},
                                         {"exposure", AS_NUMBER, -MOST_STOPS, MOST_STOPS},
                                         {"bloom", AS_NUMBER, 0, FLT_MAX},
                                         {"light", .kind = AS_DIRECTION},
                                         {0}};
const char *const tonemap_words[] = {[SILT_TONEMAP_NONE] = "none",
                                     [SILT_TONEMAP_FILMIC] = "filmic",
                                     [SILT_TONEMAP_REINHARD] = "reinhard",
                                     "aces",
                                     NULL};
const char *const shutter_keys[] = {"open", "samples", NULL};
const char *const environment_keys[] = {"file", "exposure", "rotation", "visible", NULL};
const animated_key environment_animated[] = {{"exposure", AS_NUMBER, -MOST_STOPS, MOST_STOPS},
                                             {"rotation", AS_NUMBER, -FLT_MAX, FLT_MAX},
                                             {0}};
const char *const floor_keys[] = {"color", "shadow_catcher", NULL};
const animated_key plain_floor_animated[] = {{"floor", .kind = AS_COLOR}, {0}};
const animated_key floor_animated[] = {{"color", .kind = AS_COLOR}, {0}};

const char *const camera_keys[] = {"position",  "target", "fov",  "span", "projection",
                                   "keyframes", "ease",   "loop", NULL};
const char *const flat_camera_keys[] = {"target", "span", "keyframes", "ease", "loop", NULL};
const char *const camera_keyframe_keys[] = {"time", "position", "target", "fov", "span", NULL};
const char *const flat_camera_keyframe_keys[] = {"time", "target", "span", NULL};
const char *const projection_words[] = {"perspective", "orthographic", NULL};
const animated_key camera_animated[] = {{"position", .kind = AS_POINT},
                                        {"target", .kind = AS_POINT},
                                        {"fov", AS_NUMBER, 0.01, 179},
                                        {"span", AS_NUMBER, FLT_MIN, FLT_MAX},
                                        {0}};

// Groups

const char *const group_keys[] = {"solver",  "radius",       "mass", "params", "sources", "style",
                                  "touches", "watch_energy", "pins", "fields", "follows", NULL};
const char *const field_type_words[] = {[SILT_FLOAT] = "float",
                                        [SILT_VECTOR] = "vector",
                                        [SILT_INT] = "int",
                                        [SILT_UINT] = "uint",
                                        NULL};
const char *const pin_keys[] = {"min", "max", "release", "follow", NULL};
const char *const touch_keys[] = {"group", "friction", "restitution", "immersed", NULL};

const char *const style_keys[] = {
    "draw",       "color",      "colormap", "range", "opacity", "blend",  "stretch",  "over_life",
    "link_color", "clarity",    "texture",  "trail", "mesh",    "tumble", "flipbook", "roughness",
    "ior",        "scattering", "glow",     "soft",  "lit",     NULL};
const char *const life_keys[] = {"color", "size", "opacity", NULL};
const char *const flipbook_keys[] = {"columns", "rows", "frames", "fps", NULL};
const char *const draw_words[] = {
    [SILT_DRAW_QUADS] = "quads",     [SILT_DRAW_POINTS] = "points",
    [SILT_DRAW_SURFACE] = "surface", [SILT_DRAW_PARTICLES] = "particles",
    [SILT_DRAW_FOAM] = "foam",       NULL};
const char *const blend_words[] = {
    [SILT_BLEND_NORMAL] = "normal", [SILT_BLEND_ADDITIVE] = "additive", NULL};
const char *const colormap_words[] = {[SILT_COLORMAP_VIRIDIS] = "viridis",
                                      [SILT_COLORMAP_PLASMA] = "plasma",
                                      [SILT_COLORMAP_INFERNO] = "inferno",
                                      [SILT_COLORMAP_MAGMA] = "magma",
                                      NULL};
const animated_key style_animated[] = {{"color", .kind = AS_COLOR},
                                       {"link_color", .kind = AS_COLOR},
                                       {"range", .kind = AS_PAIR},
                                       {"opacity", AS_NUMBER, 0, 1},
                                       {"stretch", AS_NUMBER, 0, FLT_MAX},
                                       {"trail", AS_NUMBER, 0, FLT_MAX},
                                       {"tumble", AS_NUMBER, 0, FLT_MAX},
                                       {"clarity", AS_NUMBER, FLT_MIN, FLT_MAX},
                                       {"roughness", AS_NUMBER, 0, 1},
                                       {"ior", AS_NUMBER, 1, 100},
                                       {"scattering", AS_NUMBER, 0, FLT_MAX},
                                       {"glow", AS_NUMBER, 0, FLT_MAX},
                                       {"soft", AS_NUMBER, 0, FLT_MAX},
                                       {0}};

// Sources

const char *const source_keys[] = {"velocity", "particle_radius", "mass",
                                   "lifetime", "fields",          NULL};
const char *const generated_keys[] = {"generate", "seed", NULL};
const char *const file_keys[] = {"file", "group",    "speed",    "velocity_spread", "columns",
                                 "keep", "position", "rotation", "scale",           NULL};

#define FILL "fill", "count", "speed", "velocity_spread"
static const char *const round_fill[] = {FILL, "position", "radius", NULL};
static const char *const mesh_fill[] = {FILL, MESH, "scale", "position", "rotation", NULL};
const scene_kind fill_kinds[] = {
    {"box", FILL_BOX, KEYS(FILL, "min", "max")},
    {"sphere", FILL_SPHERE, round_fill},
    {"circle", FILL_SPHERE, round_fill},
    {"mesh", FILL_MESH, mesh_fill},
    {"polygon", FILL_MESH, mesh_fill},
    {"cylinder", FILL_CYLINDER, KEYS(FILL, "position", "rotation", "radius", "length")},
    {"image", FILL_IMAGE,
     KEYS(FILL, "file", "position", "rotation", "size", "depth", "threshold", "background",
          "tolerance")},
    {0}};

#define EMITTER MOTION, "emit", "drift", "start", "stop", "speed", "inherit", "space", "seed"
#define COUNTED EMITTER, "rate", "bursts", "period"
static const char *const round_emitter[] = {COUNTED, "angle", "radius", NULL};
static const char *const mesh_emitter[] = {COUNTED, "angle", ANIMATED_MESH, NULL};
const scene_kind emitter_kinds[] = {
    {"point", SILT_EMIT_POINT, KEYS(COUNTED)},
    {"cone", SILT_EMIT_CONE, KEYS(COUNTED, "direction", "angle", "radius")},
    {"sphere", SILT_EMIT_SPHERE, round_emitter},
    {"circle", SILT_EMIT_SPHERE, round_emitter},
    {"box", SILT_EMIT_BOX, KEYS(COUNTED, "direction", "angle", "size")},
    {"mesh", SILT_EMIT_MESH, mesh_emitter},
    {"polygon", SILT_EMIT_MESH, mesh_emitter},
    {"nozzle", SILT_EMIT_NOZZLE, KEYS(EMITTER, "direction", "angle", "radius", "flow")},
    {"particles", SILT_EMIT_PARTICLES,
     KEYS("emit", "from", "when", "count", "rate", "min_speed", "budget", "start", "stop", "speed",
          "direction", "angle", "radius", "inherit", "inherit_color", "seed")},
    {0}};
const char *const burst_keys[] = {"time", "count", NULL};
const char *const space_words[] = {"world", "local", NULL};
const char *const event_words[] = {"birth", "hit", "death", NULL};
const animated_key emitter_animated[] = {{"rate", AS_RATE, 0, FLT_MAX},
                                         {"flow", AS_RATE, 0, FLT_MAX},
                                         {"speed", AS_RANGE, 0, 0},
                                         {"lifetime", AS_RANGE, FLT_MIN, 0},
                                         {"angle", AS_NUMBER, 0, 180},
                                         {"inherit", AS_NUMBER, -FLT_MAX, FLT_MAX},
                                         {"radius", AS_NUMBER, 0, FLT_MAX},
                                         {"velocity", .kind = AS_VECTOR},
                                         {"direction", .kind = AS_VECTOR},
                                         {"size", .kind = AS_VECTOR},
                                         {0}};

// Scenery

#define COLLIDER                                                                                   \
    MOTION, "shape", "velocity", "solid", "container", "restitution", "friction", "slip",          \
        "groups", "color", "visible", "holdout", "measure", "remove", "glass", "shadow_catcher"
static const char *const round_collider[] = {COLLIDER, "radius", "scale", "mass", NULL};
static const char *const mesh_collider[] = {COLLIDER, ANIMATED_MESH, NULL};
const scene_kind collider_kinds[] = {
    {"plane", SILT_SHAPE_PLANE, KEYS(COLLIDER)},
    {"sphere", SILT_SHAPE_SPHERE, round_collider},
    {"circle", SILT_SHAPE_SPHERE, round_collider},
    {"box", SILT_SHAPE_BOX, KEYS(COLLIDER, "size", "scale", "mass")},
    {"capsule", SILT_SHAPE_CAPSULE, KEYS(COLLIDER, "radius", "length", "scale")},
    {"mesh", SILT_SHAPE_MESH, mesh_collider},
    {"polygon", SILT_SHAPE_MESH, mesh_collider},
    {"cylinder", SILT_SHAPE_CYLINDER, KEYS(COLLIDER, "radius", "length", "scale", "mass")},
    {0}};
const animated_key collider_animated[] = {
    {"scale", .kind = AS_SCALE},      {"color", .kind = AS_COLOR},
    {"restitution", AS_NUMBER, 0, 1}, {"friction", AS_NUMBER, 0, FLT_MAX},
    {"slip", AS_NUMBER, 0, 1},        {0}};

#define FORCE "type", "strength", "position", "radius", "groups", "start", "stop"
static const char *const plain_force[] = {FORCE, NULL};
const scene_kind force_kinds[] = {
    {"drag", FORCE_DRAG, plain_force},
    {"wind", FORCE_WIND, KEYS(FORCE, "velocity", "gusts", "size")},
    {"attractor", FORCE_ATTRACTOR, plain_force},
    {"repeller", FORCE_REPELLER, plain_force},
    {"vortex", FORCE_VORTEX, KEYS(FORCE, "axis")},
    {"turbulence", FORCE_TURBULENCE, KEYS(FORCE, "size", "frequency")},
    {"field", FORCE_FIELD, KEYS(FORCE, "file", "rotation", "scale", "vectors", "tile")},
    {"surface", FORCE_SURFACE, KEYS(FORCE, MESH, "scale", "rotation", "size", "damping")},
    {"home", FORCE_HOME, KEYS(FORCE, "size", "damping")},
    {0}};
const char *const vectors_words[] = {"acceleration", "velocity", NULL};
const animated_key force_animated[] = {{"strength", AS_NUMBER, -FLT_MAX, FLT_MAX},
                                       {"radius", AS_NUMBER, FLT_MIN, FLT_MAX},
                                       {"size", AS_NUMBER, FLT_MIN, FLT_MAX},
                                       {"frequency", AS_NUMBER, 0, FLT_MAX},
                                       {"gusts", AS_NUMBER, 0, 10},
                                       {"damping", AS_NUMBER, 0, FLT_MAX},
                                       {"position", .kind = AS_POINT},
                                       {"velocity", .kind = AS_VECTOR},
                                       {"axis", .kind = AS_VECTOR},
                                       {"rotation", .kind = AS_ANGLES},
                                       {"scale", .kind = AS_SCALE},
                                       {0}};

const scene_kind probe_kinds[] = {
    {"point", SILT_PROBE_POINT, KEYS("type", "groups", "position", "radius", "field")},
    {"height", SILT_PROBE_HEIGHT, KEYS("type", "groups", "position", "radius")},
    {"box", SILT_PROBE_BOX, KEYS("type", "groups", "min", "max")},
    {0}};

bool has_key(const char *const *keys, const char *name) {
    while (name && *keys && strcmp(*keys, name) != 0) {
        keys++;
    }
    return name && *keys;
}

size_t append_keys(const char **keys, size_t count, const char *const *more) {
    while (*more) {
        keys[count++] = *more++;
    }
    return count;
}
