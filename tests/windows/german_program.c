// A program whose locale has a decimal comma, and which has two devices at once.
// Usage: german_program SCENE EXPORT
#include <locale.h>
#include <silt/io.h>

int main(int count, char **arguments) {
    if (count != 3 || !setlocale(LC_ALL, "German") || localeconv()->decimal_point[0] != ',') {
        return 2;
    }
    silt_error error = {0};
    silt_device_desc gpu = silt_device_defaults();
    silt_registry *registry = silt_registry_create(NULL, 0, &error);
    silt_scene_desc wanted = silt_scene_defaults();
    wanted.path = arguments[1];
    silt_scene *scene = registry ? silt_scene_load(&wanted, registry, &error) : NULL;
    silt_device *device = scene ? silt_device_create(&gpu, &error) : NULL;
    silt_world *world = device ? silt_scene_create_world(scene, device, &error) : NULL;
    silt_device *other = world ? silt_device_create(&gpu, &error) : NULL;
    size_t size = 0;
    void *state = other ? silt_world_save(world, &size, &error) : NULL;
    silt_device_destroy(other);
    bool fine = state && silt_export(world, arguments[2], &error);
    fputs(fine ? "" : error.message, stderr);
    silt_free(state);
    silt_world_destroy(world);
    silt_device_destroy(device);
    silt_scene_destroy(scene);
    silt_registry_destroy(registry);
    return !fine;
}
