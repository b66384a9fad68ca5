// A loaded scene, as the files that read its parts see it.
#ifndef IO_SCENE_H
#define IO_SCENE_H

#include "batch.h"
#include "values.h"

typedef struct scene_param {
    const char *name;
    double value[3];
} scene_param;

typedef struct scene_source {
    const node *at;
    batch particles;
} scene_source;

typedef struct scene_group {
    const node *at; // its key is the group's name
    const silt_solver *solver;
    float radius[2], mass[2]; // a mass of 0 is left to the solver
    silt_style style;
    char color_by[2 * SILT_NAME_MAX];
    scene_param *params;
    scene_source *sources;
    size_t param_count, source_count;
} scene_group;

struct silt_scene {
    path_list inputs;
    tree document; // holds the names
    silt_scene_info info;
    silt_world_desc world;
    silt_view view;
    silt_bench_plan bench;
    scene_group *groups;
    size_t group_count;
};

void read_group(reader *in, const silt_scene *scene, silt_registry *registry, scene_group *group);
void read_source(reader *in, const silt_scene *scene, const scene_group *group, scene_source *made);

#endif
