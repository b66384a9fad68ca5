// A program linked statically to silt and its solvers. Usage: linked SCENE FRAMES EXPORT
#include <silt/io.h>

#include <stdlib.h>

SILT_API const silt_solver_desc silt_plugin_elastic, silt_plugin_pbd, silt_plugin_sph,
    silt_plugin_verlet, silt_plugin_vfx, silt_plugin_dfsph;

// These names are used inside silt too.
int list_add, text_add, batch_free, os_read_file, gladLoadGLContext;

int main(int count, char **arguments) {
    const silt_solver_desc *solvers[] = {&silt_plugin_elastic, &silt_plugin_pbd,
                                         &silt_plugin_sph,     &silt_plugin_verlet,
                                         &silt_plugin_vfx,     &silt_plugin_dfsph};
    silt_error error = {SILT_ERROR_INPUT, "usage: linked SCENE FRAMES EXPORT"};
    silt_registry *registry = count == 4 ? silt_registry_create(NULL, 0, &error) : NULL;
    bool ok = registry;
    for (size_t i = 0; ok && i < SILT_COUNT(solvers); i++) {
        ok = silt_registry_add(registry, solvers[i], &error);
    }
    silt_device_desc wanted = silt_device_defaults();
    silt_scene_desc desc = silt_scene_defaults();
    desc.path = arguments[1];
    silt_device *device = ok ? silt_device_create(&wanted, &error) : NULL;
    silt_scene *scene = device ? silt_scene_load(&desc, registry, &error) : NULL;
    silt_world *world = scene ? silt_scene_create_world(scene, device, &error) : NULL;
    for (ok = world; ok && silt_world_frame(world) < strtoul(arguments[2], NULL, 10);) {
        ok = silt_world_step(world, 1 / silt_scene_get_info(scene)->fps, &error);
    }
    ok = ok && silt_export(world, arguments[3], &error);
    silt_world_destroy(world);
    silt_scene_destroy(scene);
    silt_device_destroy(device);
    silt_registry_destroy(registry);
    return ok ? 0 : fprintf(stderr, "%s\n", error.message) > 0;
}
