// What the public handles are made of. Each member is a part of the engine, which knows only
// itself.
#pragma once

#include "engine/coupling/pair.h"
#include "engine/direction/drain.h"
#include "engine/direction/kicks.h"
#include "engine/energy/displacement.h"
#include "engine/energy/energy_budget.h"
#include "engine/probes/probe_set.h"
#include "engine/render/appearance.h"
#include "engine/render/renderer.h"
#include "engine/scenery/binding.h"
#include "engine/scenery/pins.h"
#include "engine/scenery/reactions.h"
#include "gl/device/scope.h"
#include "gl/device/throttle.h"
#include "solver_tables.h"

struct silt_device {
    sticky_error errors;
    gpu_context gpu;
};

typedef struct progress_watch {
    silt_progress_fn *report;
    void *user;
    gpu_throttle throttle;
    uint32_t parts, parts_done;     // of this frame
    uint32_t islands, islands_done; // of this part
} progress_watch;

struct silt_world {
    gpu_context *gpu;
    gpu_globals globals;
    list groups, pairs;
    scenery scenery;
    animator animated; // over the domain
    probe_set probes;
    renderer renderer;
    gpu_fence stepped; // the end of the last frame
    progress_watch progress;
    char saved_on[320]; // the renderer of the state last restored, or empty
};

// A solver as one group runs it.
typedef struct solver_instance {
    const silt_solver *tables;
    gpu_params params;
    gpu_kernel *kernels;
} solver_instance;

// Of the present or last frame.
typedef struct frame_plan {
    silt_stats expected; // the summary, widened by what the scenery can add
    double least_substeps, body_pressure;
    uint32_t substeps, births;
    supply supplied;
    bool driven, changed; // see silt_host
    bool varies;          // gravity or a force does, within it
    uint32_t earlier;     // the substeps of the frame's earlier parts
    bool stepped;         // and so is to be measured
    silt_group *island;   // the first of the groups that it steps with
} frame_plan;

typedef struct group_history {
    uint64_t steps;
    double initial_count, initial_radius; // in frame 0; the radius is the largest
} group_history;

struct silt_group {
    silt_world *world;
    char *name;
    list touches; // other groups; a follower lists the followed, which does not list it
    group_history history;
    frame_plan plan;

    solver_instance solver;
    particle_set particles;
    emission sources;
    pin_set pins;
    scenery_binding binding;
    reactions reactions;
    energy_budget energy;
    displacement displaced;
    appearance look;
    animator animated_params, animated_style;
    kicks kicked;
    drain drained;
};
