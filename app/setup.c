#include "setup.h"

#include "base/os/output.h"

#include <string.h>

void warn_user(const char *format, ...) {
    char message[SILT_PATH_MAX + 1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "silt: warning: %s\n", message);
}

void print_warning(void *user, const char *message) {
    (void)user;
    warn_user("%s", message);
}

static void dump_shader(void *user, const char *name, const char *kind, const char *text) {
    simulation *sim = user;
    char path[SILT_PATH_MAX];
    snprintf(path, sizeof path, "%s/%03u %s.%s", sim->given->shader_directory,
             sim->shaders_dumped++, name, kind);
    silt_error error;
    if (!os_output_append(path, 0, text, strlen(text), &error)) {
        warn_user("%s", error.message);
    }
}

silt_registry *open_registry(const options *given, silt_error *error) {
    return silt_registry_create((const char *const *)given->plugin_paths.items,
                                given->plugin_paths.count, error);
}

const silt_solver *find_solver(silt_registry *registry, const char *name_or_path,
                               silt_error *error) {
    return (strpbrk(name_or_path, OS_SEPARATORS ".") ? silt_registry_load : silt_registry_find)(
        registry, name_or_path, error);
}

silt_device_desc device_desc_for(const options *given) {
    silt_device_desc desc = silt_device_defaults();
    desc.backend = given->backend;
    desc.index = given->device;
    desc.flags = (given->gl_debug ? SILT_DEVICE_DEBUG : 0U) | (given->gles ? SILT_DEVICE_GLES : 0U);
    return desc;
}

bool simulation_load_scene(simulation *sim) {
    const options *given = sim->given;
    silt_scene_desc desc = silt_scene_defaults();
    desc.path = given->operand;
    desc.overrides = (const char *const *)given->overrides.items;
    desc.override_count = given->overrides.count;
    desc.allow_plugin = given->allow_plugin;
    desc.count = given->count;
    desc.warn = print_warning;
    desc.device = sim->device;
    sim->registry = open_registry(given, &sim->error);
    if (sim->registry && sim->live) {
        silt_registry_watch(sim->registry);
    }
    sim->scene = sim->registry ? silt_scene_load(&desc, sim->registry, &sim->error) : NULL;
    if (!sim->scene) {
        return false;
    }
    sim->info = silt_scene_get_info(sim->scene);
    return !given->count || sim->info->bench->count ||
           silt_fail(&sim->error, SILT_ERROR_INPUT,
                     "--count cannot resize %s, which has no bench.count", given->operand);
}

bool simulation_open_device(simulation *sim, silt_gl_loader *loader) {
    silt_device_desc desc = device_desc_for(sim->given);
    desc.loader = loader;
    desc.on_shader = sim->given->shader_directory ? dump_shader : NULL;
    desc.user = sim;
    sim->device = silt_device_create(&desc, &sim->error);
    if (!sim->device) {
        return false;
    }
    const silt_device_info *info = silt_device_get_info(sim->device);
    if (info->fell_back) {
        fprintf(stderr, "silt: falling back to the %s backend: %s\n", info->backend_name,
                info->reason);
    }
    return true;
}

// Bad input is reported even on a machine that could not run it.
bool simulation_load_headless(simulation *sim) {
    bool opened = simulation_open_device(sim, NULL);
    silt_error no_device = sim->error;
    if (!simulation_load_scene(sim)) {
        return false;
    }
    sim->error = no_device;
    return opened;
}

bool simulation_create_world(simulation *sim) {
    sim->world =
        (sim->given->resume ? silt_scene_create_world_to_restore
                            : silt_scene_create_world)(sim->scene, sim->device, &sim->error);
    return sim->world != NULL;
}

bool simulation_sync(simulation *sim) {
    silt_group *group = NULL;
    for (size_t i = 0; (group = silt_world_group(sim->world, i)); i++) {
        if (!silt_group_stats(group, &sim->error)) {
            return false;
        }
    }
    return true;
}

void simulation_close(simulation *sim) {
    silt_world_destroy(sim->world);
    silt_device_destroy(sim->device);
    silt_scene_destroy(sim->scene);
    silt_registry_destroy(sim->registry);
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
