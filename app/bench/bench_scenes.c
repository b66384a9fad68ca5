// `silt bench`: develop a scene, time it by the wall clock, profile it, then check its state.
#include "bench.h"

#include "app/commands.h"
#include "app/stepper.h"
#include "base/os/file.h"
#include "base/os/process.h"

#include <math.h>
#include <stdlib.h>

enum { SOFTWARE_COUNT = 50000, PROFILED_FRAMES = 2 };

typedef struct totals {
    uint64_t count;
    uint32_t substeps;
    double energy;
    bool inside;
} totals;

static bool sum_stats(simulation *sim, totals *sum) {
    const silt_world_desc *world = sim->info->world;
    *sum = (totals){.inside = true};
    silt_group *group = NULL;
    for (size_t i = 0; (group = silt_world_group(sim->world, i)); i++) {
        const silt_stats *stats = silt_group_stats(group, &sim->error);
        if (!stats) {
            return false;
        }
        sum->count += stats->count;
        sum->substeps = stats->substeps > sum->substeps ? stats->substeps : sum->substeps;
        sum->energy += stats->kinetic_energy + stats->potential_energy;
        for (int axis = 0; stats->count && axis < world->dimensions; axis++) {
            sum->inside &= stats->min_position[axis] >= world->min[axis] &&
                           stats->max_position[axis] <= world->max[axis];
        }
    }
    return true;
}

// Reading each frame's totals waits no longer than the next frame's plan would.
static bool advance(simulation *sim, uint32_t frames, totals *now, uint64_t *steps) {
    *steps = 0;
    for (uint32_t frame = 0; frame < frames; frame++) {
        if (!silt_world_step(sim->world, 1 / sim->info->fps, &sim->error) || !sum_stats(sim, now)) {
            return false;
        }
        *steps += now->substeps;
    }
    return true;
}

// Only this shows progress, since watching a frame would change its time.
static bool warm_up(simulation *sim, totals *now) {
    uint32_t frames = sim->info->bench->warmup;
    bool quiet = sim->given->quiet || !os_stderr_is_terminal();
    stepper steps = {.sim = sim, .meter = progress_start(0, frames + 1, quiet)};
    bool ok = true;
    for (uint32_t frame = 1; ok && frame <= frames; frame++) {
        ok = stepper_step(&steps) && sum_stats(sim, now);
        progress_update(&steps.meter, frame + 1);
    }
    progress_end(&steps.meter);
    stepper_free(&steps);
    return ok;
}

static bool check_state(simulation *sim, const totals *start, const totals *end,
                        bench_result *result) {
    double tolerance = sim->info->bench->energy_tolerance;
    result->energy_change =
        start->energy == 0 ? 0 : (end->energy - start->energy) / fabs(start->energy);
    const char *fault = NULL;
    if (result->particles == 0 || result->profiled_steps == 0) {
        fault = "there are no particles left to time";
    } else if (!end->inside) {
        fault = "particles have left the domain";
    } else if (tolerance >= 0 && end->count != start->count) {
        fault = "particles were lost";
    } else if (tolerance >= 0 && !(fabs(result->energy_change) <= tolerance)) {
        fault = "the energy changed by more than bench.energy_tolerance";
    }
    return !fault || silt_fail(&sim->error, SILT_ERROR_UNSTABLE, "%s gives no timing: %s",
                               result->scene, fault);
}

// Between frames, and off the clock.
static bool note_figures(simulation *sim, bench_result *result) {
    const silt_bench_plan *plan = sim->info->bench;
    for (uint32_t i = 0; i < plan->limit_count; i++) {
        double value = 0;
        if (!silt_group_figure(silt_world_group(sim->world, 0), plan->limited[i], &value,
                               &sim->error)) {
            return false;
        }
        if (!(value <= plan->limits[i])) {
            return silt_fail(&sim->error, SILT_ERROR_UNSTABLE,
                             "%s gives no timing: its %s is %g, over the limit of %g",
                             result->scene, plan->limited[i]->name, value, plan->limits[i]);
        }
        result->worst[i] = fmax(result->worst[i], value);
    }
    return true;
}

static bool measure(simulation *sim, bench_result *result) {
    const silt_bench_plan *plan = result->plan = sim->info->bench;
    totals start;
    uint64_t steps = 0;
    if (!silt_device_profile_copy(sim->device, &sim->error) || !sum_stats(sim, &start)) {
        return false;
    }
    const silt_pass_time *copy = silt_device_pass(sim->device, 0);
    result->copy_speed = copy && copy->seconds > 0 ? copy->bytes / copy->seconds : 0;
    totals now = start;
    if (!warm_up(sim, &now)) {
        return false;
    }
    for (uint32_t frame = 0; frame < plan->frames; frame++) {
        double began = os_seconds();
        bool stepped = advance(sim, 1, &now, &steps);
        result->wall_seconds += os_seconds() - began;
        result->steps += steps;
        if (!stepped || !note_figures(sim, result)) {
            return false;
        }
    }
    result->simulated_seconds = plan->frames / sim->info->fps;
    result->particles = now.count;

    result->profiled = sim->device;
    silt_device_begin_profile(sim->device);
    return advance(sim, PROFILED_FRAMES, &now, &result->profiled_steps) &&
           silt_device_end_profile(sim->device, &sim->error) &&
           check_state(sim, &start, &now, result);
}

typedef struct series {
    const options *given;
    char directory[SILT_PATH_MAX]; // of the built-in scenes
    unsigned printed;
    int status;
} series;

static void begin_entry(series *all) {
    const char *first = all->given->json ? "[" : "";
    const char *later = all->given->json ? ",\n " : "\n";
    fputs(all->printed++ ? later : first, stdout);
}

// Returns the backend that was used.
static silt_backend bench_backend(series *all, const char *path, silt_backend backend) {
    options given = *all->given;
    given.operand = path;
    given.backend = backend;
    simulation sim = {.given = &given};
    bench_result result = {0};
    const char *file = os_base_name(path);
    snprintf(result.scene, sizeof result.scene, "%.*s", (int)strcspn(file, "."), file);

    bool ready = simulation_open_device(&sim, NULL);
    if (ready) {
        result.device = silt_device_get_info(sim.device);
        backend = result.device->backend;
        if (!all->given->operand && !given.count && result.device->software) {
            given.count = SOFTWARE_COUNT;
        }
    }
    if (!ready || !simulation_load_scene(&sim) || !simulation_create_world(&sim)) {
        all->status = report_setup_failure(&sim.error);
    } else if (!measure(&sim, &result)) {
        all->status = report_run_failure(&sim.error);
    } else {
        begin_entry(all);
        (given.json ? bench_print_json : bench_print_text)(&result);
        if (sim.info->bench->pictures) {
            begin_entry(all);
            all->status = bench_pictures(&sim) ? 0 : report_run_failure(&sim.error);
        }
    }
    fflush(stdout);
    simulation_close(&sim);
    return backend;
}

static void bench_scene(series *all, const char *path) {
    silt_backend wanted = all->given->backend;
    if (all->status == 0 && bench_backend(all, path, wanted) == SILT_BACKEND_COMPUTE &&
        wanted == SILT_BACKEND_AUTO && all->status == 0) {
        bench_backend(all, path, SILT_BACKEND_FRAGMENT);
    }
}

static void bench_entry(void *user, const char *name) {
    series *all = user;
    char path[SILT_PATH_MAX];
    if (os_has_extension(name, ".yaml") && os_path_beside(all->directory, name, path)) {
        bench_scene(all, path);
    }
}

// They are beside the command in a build, and above its bin/ once installed.
static bool bench_built_in(series *all) {
    char *home = os_program_directory();
    bool listed = false;
    for (int above = 0; home && above < 2 && !listed; above++) {
        snprintf(all->directory, SILT_PATH_MAX, "%s/%sshare/silt/bench/", home, above ? "../" : "");
        listed = os_list_directory(all->directory, bench_entry, all);
    }
    free(home);
    return all->printed > 0 || all->status != 0;
}

int command_bench(const options *given) {
    series all = {.given = given};
    if (given->operand) {
        bench_scene(&all, given->operand);
    } else if (!bench_built_in(&all)) {
        fputs("silt: the benchmark scenes are not in share/silt/bench; name a scene\n", stderr);
        return EXIT_FAILED;
    }
    if (!given->operand && all.status == 0) {
        silt_error error;
        begin_entry(&all);
        all.status = bench_mesh(given->json, &error) ? 0 : report_run_failure(&error);
    }
    if (given->json && all.printed) {
        puts("]");
    }
    return all.status;
}
