// What every command that runs a scene sets up, and how failures reach the user.
#pragma once

#include "options.h"

typedef struct simulation {
    const options *given;
    silt_registry *registry;
    silt_scene *scene;
    const silt_scene_info *info;
    silt_device *device;
    silt_world *world;
    unsigned shaders_dumped;
    bool live; // its solvers may be rebuilt while it runs
    silt_error error;
} simulation;

void print_warning(void *user, const char *message);
SILT_PRINTF(1) void warn_user(const char *format, ...);
silt_registry *open_registry(const options *given, silt_error *error);
silt_device_desc device_desc_for(const options *given);
const silt_solver *find_solver(silt_registry *registry, const char *name_or_path,
                               silt_error *error);

// These leave their failure in `error`. The scene and the device may come in either order.
bool simulation_load_scene(simulation *sim);
// `loader` borrows the current context; NULL makes a headless one.
bool simulation_open_device(simulation *sim, silt_gl_loader *loader);
bool simulation_load_headless(simulation *sim); // both
bool simulation_create_world(simulation *sim);
// Waits for the last frame, and fails if it went wrong.
bool simulation_sync(simulation *sim);
void simulation_close(simulation *sim);

// These print the error and return the exit status.
int report_setup_failure(const silt_error *error);
int report_run_failure(const silt_error *error);
