// What colliders, emitters and forces share in a scene: motion, meshes and lists of groups.
#pragma once

#include "io/fill/prism.h"
#include "scene.h"

// Reads `position`, `rotation`, `spin`, keyframes of those, and the velocity under the key
// `velocity_key`.
void read_motion(reader *in, const node *map, const char *velocity_key, silt_motion *motion,
                 scene_animation **animations);
// `scale`, then `rotation`, then `position`, as rows that act on [x, y, z, 1].
void read_placement(reader *in, const node *map, double transform[3][4]);
// Gives the scene a mesh to own, and returns it. If there is none, `cause` says why.
silt_mesh *keep_mesh(reader *in, silt_scene *scene, scene_mesh made, const silt_error *cause);
// Whether it has just one of `file`, `points` and `model`, and one that suits the dimensions.
bool check_mesh_source(reader *in, const node *map);
// The mesh that has been read already for this map or from this path, or NULL.
silt_mesh *find_mesh(const silt_scene *scene, const node *map, const char *path);
// The caller owns what these two return.
silt_mesh *read_model(reader *in, const node *map, silt_error *cause);
silt_mesh *load_mesh(const silt_scene_desc *desc, const char *path, silt_error *cause);
// From `file`, `points` or `model`. The scene owns it, and reads each file once.
silt_mesh *read_mesh(reader *in, silt_scene *scene, const node *map);
prism read_cylinder(reader *in, const silt_scene *scene, const node *map);
// The caller frees its pixels.
prism read_image_shape(reader *in, const silt_scene *scene, const node *map, double least_depth);
// A name or a list of names, of groups that the scene has.
void read_group_names(reader *in, silt_scene *scene, const node *value, silt_group_names *names);
