// Records rain on a ball as frames/rain_0000.png and so on, with no display.
// Usage: headless [FRAMES]
#include <silt/io.h>
#include <stdlib.h>

int main(int count, char **arguments) {
    uint32_t frames = count > 1 ? (uint32_t)strtoul(arguments[1], NULL, 10) : 60;
    silt_device_desc gpu = silt_device_defaults();
    silt_world_desc box = silt_world_defaults();
    silt_view view = silt_view_defaults();
    silt_collider_desc ball = silt_collider_defaults();
    ball.radius = 0.2F;
    ball.motion = (silt_motion){.position = {0.5F, 0.3F, 0.5F}};
    silt_emitter_desc cloud = silt_emitter_defaults();
    cloud.motion = (silt_motion){.position = {0.5F, 0.9F, 0.5F}};
    cloud.rate = 2000;
    cloud.speed[1] = 0.5F;

    silt_error error;
    silt_registry *solvers = silt_registry_create(NULL, 0, &error);
    const silt_solver *vfx = solvers ? silt_registry_find(solvers, "vfx", &error) : NULL;
    silt_device *device = vfx ? silt_device_create(&gpu, &error) : NULL;
    silt_world *world = device ? silt_world_create(device, &box, &error) : NULL;
    silt_group *rain = world ? silt_group_create(world, "rain", vfx, &error) : NULL;
    bool fine =
        rain && silt_collider_add(world, &ball, &error) && silt_emitter_add(rain, &cloud, &error);
    silt_recorder *recorder =
        fine ? silt_recorder_create(device, view.width, view.height, &error) : NULL;
    fine = recorder != NULL;
    for (uint32_t frame = 0; fine && frame < frames; frame++) {
        char path[SILT_PATH_MAX];
        fine = silt_frame_path("frames/rain_%04d.png", frame, path, &error) &&
               silt_recorder_add(recorder, world, &view, path, &error) &&
               silt_world_step(world, 1.0 / 60, &error);
    }
    fine = fine && silt_recorder_finish(recorder, &error);
    fprintf(stderr, "%s\n", fine ? "done" : error.message);
    silt_recorder_destroy(recorder);
    silt_world_destroy(world);
    silt_device_destroy(device);
    silt_registry_destroy(solvers);
    return fine ? 0 : 1;
}
