// The result of one benchmark on one backend, and its two printed forms.
#pragma once

#include "app/setup.h"

typedef struct bench_result {
    char scene[256];
    const silt_device_info *device;
    uint64_t particles;
    uint64_t steps;
    double wall_seconds, simulated_seconds;
    double energy_change; // relative, since frame 0
    const silt_device *profiled;
    uint64_t profiled_steps;
    double copy_speed;             // bytes read and written a second; 0 if it cannot be timed
    double worst[SILT_MAX_LIMITS]; // of the figures that the plan limits
    const silt_bench_plan *plan;
} bench_result;

void bench_print_text(const bench_result *result);
// One JSON object.
void bench_print_json(const bench_result *result);

// Times the drawing, encoding and recording of a scene, and prints that.
bool bench_pictures(simulation *sim);
// Times a build of a million triangles, and prints that.
bool bench_mesh(bool json, silt_error *error);
