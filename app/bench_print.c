#include "bench.h"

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

static double pass_ms(const bench_result *result, size_t pass) {
    return 1000 * result->passes[pass].seconds / (double)result->profiled_steps;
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
    for (size_t i = 0; i < result->pass_count; i++) {
        printf("      %9.3f ms  %s\n", pass_ms(result, i), result->passes[i].name);
    }
}

static void print_json_string(const char *before, const char *string) {
    printf("%s\"", before);
    for (const unsigned char *c = (const unsigned char *)string; *c; c++) {
        if (*c < ' ' || *c == '"' || *c == '\\') {
            printf("\\u%04x", *c);
        } else {
            putchar(*c);
        }
    }
    putchar('"');
}

void bench_print_json(const bench_result *result) {
    rates rate = rates_of(result);
    print_json_string("{\"scene\": ", result->scene);
    print_json_string(", \"backend\": ", result->device->backend_name);
    print_json_string(", \"renderer\": ", result->device->renderer);
    printf(", \"particles\": %llu, \"steps\": %llu, \"ms_per_step\": %.6g, "
           "\"particle_steps_per_second\": %.6g, \"simulated_seconds_per_second\": %.6g, "
           "\"bytes_per_particle\": %.6g, \"energy_change\": %.6g, \"pass_ms_per_step\": {",
           (unsigned long long)result->particles, (unsigned long long)result->steps,
           rate.ms_per_step, rate.particle_steps_per_second, rate.real_time,
           rate.bytes_per_particle, result->energy_change);
    for (size_t i = 0; i < result->pass_count; i++) {
        print_json_string(i ? ", " : "", result->passes[i].name);
        printf(": %.6g", pass_ms(result, i));
    }
    fputs("}}", stdout);
}
