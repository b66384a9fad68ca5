// A loaded scene, as the files that read its parts see it.
#pragma once

#include "base/animator.h"
#include "io/particles/import.h"
#include "scene_animation.h"

#define DEFAULT_RADIUS 0.01F
enum { MAX_GROUPS = 256 };

typedef struct scene_param {
    const char *name;
    double value[3];
} scene_param;

typedef struct scene_source {
    const node *at;
    point_cloud particles;
    silt_emitter_desc *emitter; // or NULL
    scene_param *generated;     // or NULL: every source parameter, up to one without a name
    const silt_generator *generator;
    const silt_mesh *mesh;       // that it takes or fills, or NULL
    double transform[3][4];      // of a filled mesh: rows that take its [x, y, z, 1] into the scene
    scene_animation *animations; // of an emitter
    float radius;
    uint64_t seed;
} scene_source;

// A file source that keeps some columns.
typedef struct scene_file {
    const node *at;
    const struct scene_file *earlier; // in its group
    import_desc desc;
    kept_column kept[SILT_MAX_EXTRA_FIELDS];
} scene_file;

typedef struct scene_touch {
    const node *at;
    const char *group;
    silt_touch_desc desc;
    bool has_options;
} scene_touch;

typedef struct scene_pin {
    const node *at;
    silt_pin_desc desc;
    const char *follow; // a collider's name, or NULL
} scene_pin;

typedef struct scene_group {
    const node *at; // its key is the group's name
    const silt_solver *solver;
    float radius[2], mass[2]; // a mass of 0 is left to the solver
    silt_style style;
    char color_by[2 * SILT_NAME_MAX];
    scene_param *params;
    scene_source *sources;
    size_t param_count, source_count;
    size_t earlier_sources; // that the group had before this extension
    scene_touch *touches;
    size_t touch_count;
    scene_touch follows; // its group is NULL if there is none
    scene_pin *pins;
    size_t pin_count;
    scene_animation *animated_params, *animated_style;
    const scene_file *files;
    bool gains_fields; // which its solver now has
    bool watch_energy;
} scene_group;

typedef struct scene_collider {
    const node *at;
    silt_collider_desc desc;
    scene_animation *animations;
} scene_collider;

typedef struct scene_force {
    const node *at;
    silt_force_desc desc;
    scene_animation *animations;
} scene_force;

typedef struct scene_probe {
    const node *at;
    silt_probe_desc desc;
    char field[2 * SILT_NAME_MAX];
} scene_probe;

typedef struct scene_mesh {
    const char *path; // NULL unless it is from a file
    const node *at;   // where it was first named
    silt_mesh *mesh;
} scene_mesh;

typedef struct scene_environment {
    const node *at;
    const char *path; // among the inputs
    float *pixels;    // or NULL
    int width, height;
} scene_environment;

struct silt_scene {
    list inputs;   // paths
    tree document; // holds the names
    silt_scene_info info;
    silt_world_desc world;
    silt_view view, view_now;
    animator animated_view;
    scene_environment environment;
    scene_animation *animations; // of the world
    silt_bench_plan bench;
    scene_group *groups;
    scene_collider *colliders;
    scene_force *forces;
    scene_probe *probes;
    size_t group_count, collider_count, force_count, probe_count;
    list meshes;     // of scene_mesh
    list extensions; // what scene_extend.c remembers of groups
};

typedef void scene_read_fn(reader *in, silt_scene *scene, void *user);
// Parses the document, applies its overrides, and has `read` make a scene of it.
silt_scene *scene_read(const silt_scene_desc *desc, scene_read_fn *read, void *user,
                       silt_error *error);
void warn_if_overfull(const reader *in, const silt_world_desc *world, const scene_group *group);
// Puts what the scene has into a world. A group that the world has already gets only its sources,
// and its style if it gives one.
void populate_world(reader *in, silt_world *world, const silt_scene *scene,
                    const silt_world *earlier);

silt_group *find_group(const silt_world *world, const char *name); // or NULL
bool domain_contains(const silt_world_desc *world, const float point[3]);
void scene_domain_centre(const silt_scene *scene, float centre[3]);

void read_view(reader *in, silt_scene *scene);
void read_environment(reader *in, silt_scene *scene, scene_animation **animations);
void light_world(reader *in, silt_world *world, const silt_scene *scene); // by its environment
void read_colliders(reader *in, silt_scene *scene);
void read_forces(reader *in, silt_scene *scene);
void read_probes(reader *in, silt_scene *scene);
// A group but for its sources. Then every group's fills are counted, before any is made.
void read_group(reader *in, silt_scene *scene, silt_registry *registry, scene_group *group);
void count_fills(reader *in, silt_scene *scene, const scene_group *group);
void read_sources(reader *in, silt_scene *scene, scene_group *group);
void read_generated(reader *in, silt_scene *scene, const scene_group *group, scene_source *made);
void read_touches(reader *in, const silt_scene *scene, scene_group *group);
// After its parameters and its style, whose defaults it changes.
void read_follows(reader *in, const silt_scene *scene, scene_group *group);
// Once all of the scene's groups are in the world.
void join_groups(reader *in, silt_world *world, const silt_scene *scene);
void read_pins(reader *in, scene_group *group);
void add_pins(reader *in, const silt_world *world, silt_group *group, const scene_group *from);
void read_style(reader *in, silt_scene *scene, scene_group *group);
void read_texture(reader *in, const node *value, scene_group *group);
// After its sources: a surface whose style has no texture takes the image of its first mesh.
void adopt_mesh_texture(reader *in, scene_group *group);
bool wants_mesh_colors(const node *map); // by `color: mesh`
// Gives the mesh its texture, and fails if it has no colours, or is NULL.
void read_mesh_colors(reader *in, silt_mesh *mesh, const node *map);
void color_fill(reader *in, const scene_group *group, scene_source *made);
void read_emitter(reader *in, silt_scene *scene, const scene_group *group, scene_source *made);

bool is_file_source(const reader *in, const node *map);
// The value of a file source's key, unless that is the start value of a field.
const node *file_key(const scene_group *group, const node *map, const char *key);
import_desc describe_file(reader *in, const scene_group *group, const node *map);
bool import_file(reader *in, const node *map, const import_desc *desc, point_cloud *particles);
// Returns the source's own keys.
const char *const *read_file(reader *in, const scene_group *group, const node *map,
                             point_cloud *particles);
// Exchanges the group's solver for one that has them too.
void read_extra_fields(reader *in, silt_registry *registry, scene_group *group);

// A source may have its own keys, those that all have, and the names of the solver's fields.
void check_source_keys(reader *in, const scene_group *group, const node *source,
                       const char *const *own);
void read_start_value(reader *in, const node *value, const silt_field *field,
                      point_cloud *particles);
// Gives every particle the source's start values for the solver's own fields.
void read_field_values(reader *in, const scene_group *group, const node *source,
                       const char *const *own, point_cloud *particles);
