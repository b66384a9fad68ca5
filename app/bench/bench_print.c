#include "bench.h"

#include "base/text.h"

typedef struct rates {
    double ms_per_step, particle_steps_per_second, real_time, bytes_per_particle;
} rates;

static rates rates_of(const bench_result *result) {
    double steps = (double)result->steps;
    double particles = (double)result->particles;
    return (rates){1000 * result->wall_seconds / steps, particles * steps / result->wall_seconds,
                   result->simulated_seconds / result->wall_seconds,
                   (double)result->device->bytes_in_use / particles};
}

static double per_step(const bench_result *result, double total) {
    return total / (double)result->profiled_steps;
}

static double bytes_per_step(const bench_result *result) {
    double bytes = 0;
    const silt_pass_time *pass = NULL;
    for (size_t i = 0; (pass = silt_device_pass(result->profiled, i)); i++) {
        bytes += per_step(result, pass->bytes);
    }
    return bytes;
}

void bench_print_text(const bench_result *result) {
    rates rate = rates_of(result);
    printf("%s: %llu particles, %s backend, %s\n", result->scene,
           (unsigned long long)result->particles, result->device->backend_name,
           result->device->renderer);
    printf("  %9.3f ms a step, over %llu steps\n", rate.ms_per_step,
           (unsigned long long)result->steps);
    printf("  %9.1f million particle-steps a second\n", rate.particle_steps_per_second / 1e6);
    printf("  %9.3f simulated seconds a second\n", rate.real_time);
    printf("  %9.1f bytes of GPU memory a particle\n", rate.bytes_per_particle);
    printf("  %9.1e relative change in energy\n", result->energy_change);
    for (uint32_t i = 0; i < result->plan->limit_count; i++) {
        printf("  %9.4f %s, at its worst\n", result->worst[i], result->plan->limited[i]->name);
    }
    if (result->copy_speed > 0) {
        printf("  %9.1f MB moved a step, at %.0f%% of the %.0f GB/s that a copy reaches\n",
               bytes_per_step(result) / 1e6,
               1e5 * bytes_per_step(result) / rate.ms_per_step / result->copy_speed,
               result->copy_speed / 1e9);
    }
    const silt_pass_time *pass = NULL;
    for (size_t i = 0; result->copy_speed > 0 && (pass = silt_device_pass(result->profiled, i));
         i++) {
        printf("      %9.3f ms %4.0f%%  %s\n", 1000 * per_step(result, pass->seconds),
               pass->seconds > 0 ? 100 * pass->bytes / pass->seconds / result->copy_speed : 0,
               pass->name);
    }
}

static void print_json_string(const char *before, const char *string) {
    text quoted = {0};
    text_add_json(&quoted, string);
    printf("%s%s", before, text_get(&quoted));
    text_free(&quoted);
}

void bench_print_json(const bench_result *result) {
    rates rate = rates_of(result);
    print_json_string("{\"scene\": ", result->scene);
    print_json_string(", \"backend\": ", result->device->backend_name);
    print_json_string(", \"renderer\": ", result->device->renderer);
    printf(", \"particles\": %llu, \"steps\": %llu, \"ms_per_step\": %.6g, "
           "\"particle_steps_per_second\": %.6g, \"simulated_seconds_per_second\": %.6g, "
           "\"bytes_per_particle\": %.6g, \"energy_change\": %.6g",
           (unsigned long long)result->particles, (unsigned long long)result->steps,
           rate.ms_per_step, rate.particle_steps_per_second, rate.real_time,
           rate.bytes_per_particle, result->energy_change);
    printf(", \"bytes_moved_per_step\": %.6g, \"copy_bytes_per_second\": %.6g, "
           "\"pass_ms_per_step\": {",
           bytes_per_step(result), result->copy_speed);
    const silt_pass_time *pass = NULL;
    for (size_t i = 0; (pass = silt_device_pass(result->profiled, i)); i++) {
        print_json_string(i ? ", " : "", pass->name);
        printf(": %.6g", 1000 * per_step(result, pass->seconds));
    }
    fputs("}}", stdout);
}
