// Reading colliders.
#include "scene_poses.h"

#include <float.h>
#include <math.h>

static void read_shape(reader *in, silt_scene *scene, const node *map, silt_collider_desc *desc) {
    const scene_kind *kind =
        read_kind(in, map, "shape", collider_kinds, "a collider needs a `shape`");
    desc->shape = (silt_shape)kind->code;
    read_map(in, map, kind->keys);
    read_float(in, node_find(map, "radius"), FLT_MIN, FLT_MAX, &desc->radius);
    read_float(in, node_find(map, "length"), 0, FLT_MAX, &desc->length);
    read_vector(in, node_find(map, "size"), desc->extent);
    read_scale(in, node_find(map, "scale"), desc->scale);
    if (desc->shape == SILT_SHAPE_MESH && reader_ok(in)) {
        desc->mesh = read_animated_mesh(in, scene, map);
    }
}

static void read_side(reader *in, const node *map, silt_collider_desc *desc) {
    bool solid = false;
    bool container = false;
    if (read_flag(in, node_find(map, "solid"), &solid)) {
        desc->side = solid ? SILT_SIDE_SOLID : SILT_SIDE_HOLLOW;
    }
    read_flag(in, node_find(map, "container"), &container);
    desc->side = container ? SILT_SIDE_CONTAINER : desc->side;
    if (solid && container) {
        reader_fail(in, map, "it cannot be both solid and a container");
    }
}

static void read_collider(reader *in, silt_scene *scene, scene_collider *made) {
    const node *map = made->at;
    silt_collider_desc *desc = &made->desc;
    *desc = silt_collider_defaults();
    desc->name = map->key;
    read_animations(in, map, "", collider_animated, &made->animations);
    read_shape(in, scene, map, desc);
    if (find_animation(made->animations, "scale")) { // which may start at 0
        desc->scale[0] = desc->scale[1] = desc->scale[2] = 1;
    }
    read_side(in, map, desc);
    read_motion(in, map, "velocity", &desc->motion, &made->animations);
    read_group_names(in, scene, node_find(map, "groups"), &desc->groups);
    read_float(in, node_find(map, "restitution"), 0, 1, &desc->restitution);
    read_float(in, node_find(map, "friction"), 0, FLT_MAX, &desc->friction);
    read_number(in, node_find(map, "slip"), 0, 1, &desc->slip);
    read_float(in, node_find(map, "mass"), FLT_MIN, FLT_MAX, &desc->mass);
    read_flag(in, node_find(map, "shadow_catcher"), &desc->shadow_catcher);
    if (read_flag(in, node_find(map, "glass"), &desc->glass) && desc->glass) {
        desc->color[0] = desc->color[1] = desc->color[2] = 1;
    }
    read_color(in, node_find(map, "color"), desc->color);
    read_flag(in, node_find(map, "visible"), &desc->visible);
    read_flag(in, node_find(map, "holdout"), &desc->holdout);
    read_flag(in, node_find(map, "measure"), &desc->measured);
    read_flag(in, node_find(map, "remove"), &desc->removes);
}

// A model is often in other units than the scene, or far from its own origin. Distances from the
// collider's position tell of both, however it is turned.
static void warn_if_misplaced(const reader *in, const silt_world_desc *world,
                              const scene_collider *collider) {
    const silt_collider_desc *desc = &collider->desc;
    const silt_mesh_info *mesh = silt_mesh_get_info(desc->mesh);
    double size[2] = {0}; // of the mesh and of the domain
    double nearest[2] = {0};
    double furthest[2] = {0};
    for (int axis = 0; axis < 3; axis++) {
        double scale = fabsf(desc->scale[axis]);
        double place = desc->motion.position[axis];
        const double ends[2][2] = {{scale * mesh->min[axis], scale * mesh->max[axis]},
                                   {world->min[axis] - place, world->max[axis] - place}};
        for (int k = 0; k < 2; k++) {
            size[k] = hypot(size[k], ends[k][1] - ends[k][0]);
            nearest[k] = hypot(nearest[k], fmax(fmax(ends[k][0], -ends[k][1]), 0));
            furthest[k] = hypot(furthest[k], fmax(-ends[k][0], ends[k][1]));
        }
    }
    bool stays = !node_find(collider->at, "keyframes") && !node_find(collider->at, "velocity") &&
                 mesh->pose_count == 1;
    if (size[0] > 20 * size[1]) {
        reader_warn(in, collider->at,
                    "the mesh is %.3g m across, and the domain %.3g m; if its file is not in "
                    "metres, give a `scale`",
                    size[0], size[1]);
    } else if (stays && (nearest[0] > furthest[1] || nearest[1] > furthest[0])) {
        reader_warn(in, collider->at,
                    "the mesh is wholly outside the domain; in its file it spans [%g, %g, %g] to "
                    "[%g, %g, %g]",
                    mesh->min[0], mesh->min[1], mesh->min[2], mesh->max[0], mesh->max[1],
                    mesh->max[2]);
    }
}

void read_colliders(reader *in, silt_scene *scene) {
    const node *all = node_find(scene->document.root, "colliders");
    scene->colliders = read_collection(in, all, sizeof *scene->colliders);
    for (const node *item = scene->colliders ? all->first : NULL; item && reader_ok(in);
         item = item->next) {
        scene_collider *collider = &scene->colliders[scene->collider_count++];
        collider->at = item;
        read_collider(in, scene, collider);
        if (collider->desc.mesh && !collider->animations && is_given(in, node_find(item, "file"))) {
            warn_if_misplaced(in, &scene->world, collider);
        }
    }
}
