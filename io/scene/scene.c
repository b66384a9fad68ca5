#include "scene.h"

#include "base/error.h"

#include <stdlib.h>

bool domain_contains(const silt_world_desc *world, const float point[3]) {
    bool inside = true;
    for (int axis = 0; axis < world->dimensions; axis++) {
        inside &= point[axis] >= world->min[axis] && point[axis] <= world->max[axis];
    }
    return inside;
}

void scene_domain_centre(const silt_scene *scene, float centre[3]) {
    for (int axis = 0; axis < scene->world.dimensions; axis++) {
        centre[axis] = (scene->world.min[axis] + scene->world.max[axis]) / 2;
    }
}

silt_group *find_group(const silt_world *world, const char *name) {
    silt_group *group = NULL;
    for (size_t i = 0;
         (group = silt_world_group(world, i)) && strcmp(silt_group_name(group), name) != 0;) {
        i++;
    }
    return group;
}

void silt_scene_destroy(silt_scene *scene) {
    if (!scene) {
        return;
    }
    for (size_t g = 0; g < scene->group_count; g++) {
        scene_group *group = &scene->groups[g];
        for (size_t s = 0; s < group->source_count; s++) {
            point_cloud_free(&group->sources[s].particles);
        }
    }
    for (size_t i = 0; i < scene->meshes.count; i++) {
        silt_mesh_destroy(((scene_mesh *)scene->meshes.items[i])->mesh);
    }
    animator_free(&scene->animated_view);
    free(scene->environment.pixels);
    tree_free(&scene->document);
    list_free(&scene->meshes);
    list_free(&scene->extensions);
    list_free(&scene->inputs);
    free(scene);
}

const silt_scene_info *silt_scene_get_info(const silt_scene *scene) {
    RETURN_IF_NULL(NULL, NULL, scene);
    return &scene->info;
}

const char *silt_scene_input(const silt_scene *scene, size_t index) {
    RETURN_IF_NULL(NULL, NULL, scene);
    return index < scene->inputs.count ? scene->inputs.items[index] : NULL;
}
