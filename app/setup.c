#include "setup.h"

#include <errno.h>
#include <string.h>

void print_warning(void *user, const char *message) {
    (void)user;
    fprintf(stderr, "silt: warning: %s\n", message);
}

static void dump_shader(void *user, const char *name, const char *kind, const char *text) {
    stage *set = user;
    char path[SILT_PATH_MAX];
    snprintf(path, sizeof path, "%s/%03u %s.%s", set->given->shader_directory,
             set->shaders_dumped++, name, kind);
    FILE *file = fopen(path, "w");
    bool written = file && fputs(text, file) >= 0;
    if (!file || fclose(file) != 0 || !written) {
        fprintf(stderr, "silt: warning: cannot write %s: %s\n", path, strerror(errno));
    }
}

silt_registry *open_registry(const options *given, silt_error *error) {
    return silt_registry_create((const char *const *)given->plugin_paths.items,
                                given->plugin_paths.count, error);
}

const silt_solver *find_solver(silt_registry *registry, const char *name_or_path,
                               silt_error *error) {
    return (strpbrk(name_or_path, "/.") ? silt_registry_load
                                        : silt_registry_find)(registry, name_or_path, error);
}

silt_device_desc device_desc_for(const options *given) {
    silt_device_desc desc = silt_device_defaults();
    desc.backend = given->backend;
    desc.index = given->device;
    desc.flags = (given->gl_debug ? SILT_DEVICE_DEBUG : 0U) | (given->gles ? SILT_DEVICE_GLES : 0U);
    return desc;
}

bool stage_load_scene(stage *set) {
    const options *given = set->given;
    silt_scene_desc desc = silt_scene_defaults();
    desc.path = given->operand;
    desc.overrides = (const char *const *)given->overrides.items;
    desc.override_count = given->overrides.count;
    desc.allow_plugin = given->allow_plugin;
    desc.count = given->count;
    desc.warn = print_warning;
    desc.device = set->device;
    set->registry = open_registry(given, &set->error);
    if (set->registry && set->live) {
        silt_registry_watch(set->registry);
    }
    set->scene = set->registry ? silt_scene_load(&desc, set->registry, &set->error) : NULL;
    if (!set->scene) {
        return false;
    }
    set->info = silt_scene_get_info(set->scene);
    return !given->count || set->info->bench->count ||
           silt_fail(&set->error, SILT_ERROR_INPUT,
                     "--count cannot resize %s, which has no bench.count", given->operand);
}

bool stage_open_device(stage *set, silt_gl_loader *loader) {
    silt_device_desc desc = device_desc_for(set->given);
    desc.loader = loader;
    desc.on_shader = set->given->shader_directory ? dump_shader : NULL;
    desc.user = set;
    set->device = silt_device_create(&desc, &set->error);
    if (!set->device) {
        return false;
    }
    const silt_device_info *info = silt_device_get_info(set->device);
    if (info->fell_back) {
        fprintf(stderr, "silt: falling back to the %s backend: %s\n", info->backend_name,
                info->reason);
    }
    return true;
}

// Bad input is reported even on a machine that could not run it.
bool stage_load_headless(stage *set) {
    bool opened = stage_open_device(set, NULL);
    silt_error no_device = set->error;
    if (!stage_load_scene(set)) {
        return false;
    }
    set->error = no_device;
    return opened;
}

bool stage_create_world(stage *set) {
    set->world = silt_scene_create_world(set->scene, set->device, &set->error);
    return set->world != NULL;
}

bool stage_check(stage *set) {
    silt_group *group = NULL;
    for (size_t i = 0; (group = silt_world_group(set->world, i)); i++) {
        if (!silt_group_stats(group, &set->error)) {
            return false;
        }
    }
    return true;
}

void stage_close(stage *set) {
    silt_world_destroy(set->world);
    silt_device_destroy(set->device);
    silt_scene_destroy(set->scene);
    silt_registry_destroy(set->registry);
}

int report_run_failure(const silt_error *error) {
    fprintf(stderr, "silt: %s\n", error->message);
    return EXIT_FAILED;
}

int report_setup_failure(const silt_error *error) {
    report_run_failure(error);
    bool input = error->code == SILT_ERROR_INPUT || error->code == SILT_ERROR_SOLVER ||
                 error->code == SILT_ERROR_LIMIT;
    return input ? EXIT_BAD_INPUT : EXIT_FAILED;
}
