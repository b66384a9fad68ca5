// Runs a scene for ten frames, and prints each group's count and kinetic energy.
// Usage: balls SCENE
#include <silt/io.h>

#include <cstdio>
#include <memory>
#include <stdexcept>

#ifndef SOLVER_FOLDER
SILT_API const silt_solver_desc silt_plugin_template, silt_plugin_vfx;
#endif

namespace {

silt_error error;

// A call that fails gives false or null.
template <typename Result> Result check(Result result) {
    if (!result) {
        throw std::runtime_error(error.message);
    }
    return result;
}

template <typename Handle> auto own(Handle *handle, void (*destroy)(Handle *)) {
    return std::unique_ptr<Handle, void (*)(Handle *)>(check(handle), destroy);
}

auto find_solvers() {
#ifdef SOLVER_FOLDER
    const char *folder = SOLVER_FOLDER;
    return own(silt_registry_create(&folder, 1, &error), silt_registry_destroy);
#else
    auto solvers = own(silt_registry_create(nullptr, 0, &error), silt_registry_destroy);
    check(silt_registry_add(solvers.get(), &silt_plugin_template, &error));
    check(silt_registry_add(solvers.get(), &silt_plugin_vfx, &error));
    return solvers;
#endif
}

void run(const char *path) {
    silt_device_desc gpu = silt_device_defaults();
    silt_scene_desc file = silt_scene_defaults();
    file.path = path;
    auto solvers = find_solvers();
    auto scene = own(silt_scene_load(&file, solvers.get(), &error), silt_scene_destroy);
    auto device = own(silt_device_create(&gpu, &error), silt_device_destroy);
    auto world =
        own(silt_scene_create_world(scene.get(), device.get(), &error), silt_world_destroy);
    for (int frame = 0; frame < 10; frame++) {
        check(silt_world_step(world.get(), 1 / silt_scene_get_info(scene.get())->fps, &error));
    }
    for (size_t i = 0; silt_group *group = silt_world_group(world.get(), i); i++) {
        const silt_stats *stats = check(silt_group_stats(group, &error));
        std::printf("%s: %u particles, %.9g J\n", silt_group_name(group), stats->count,
                    stats->kinetic_energy);
    }
}

} // namespace

int main(int count, char **arguments) try {
    if (count != 2) {
        throw std::runtime_error("usage: balls SCENE");
    }
    run(arguments[1]);
} catch (const std::exception &failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
}
