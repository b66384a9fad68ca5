#include "emission.h"

#include "base/hash.h"
#include "base/period.h"
#include "gl/population/births.h"
#include "placement.h"

// A step within the period that its middle is in. The steps of a period span all of it.
static interval within_period(const silt_world_desc *world, interval step) {
    double half = (step.end - step.start) / 2;
    double began = period_began(world, step.start + half);
    interval part = {period_round(step.start - began), period_round(step.end - began)};
    return (interval){part.start < half ? 0 : part.start,
                      part.end > world->period - half ? world->period : part.end};
}

// The time that the emitter plays in a step. With a period, that is two ticks early, so that a
// burst on the border of two steps is always in the later.
static interval own_time(const silt_emitter *emitter, interval step) {
    const silt_world_desc *world = &emitter->owner->globals->domain;
    double began = emitter->path.began;
    if (world->period > 0) {
        step = within_period(world, step);
        began += 2 * PERIOD_TICK - world->period_start;
    }
    return (interval){step.start - began, step.end - began};
}

// Part of a step, in the emitter's own time, that is between its start and stop.
static interval open_part(const silt_emitter *emitter, interval step) {
    return overlap_of(own_time(emitter, step), (interval){emitter->desc.start, emitter->desc.stop});
}

static interval first_period(const silt_emitter *emitter) {
    const silt_world_desc *world = &emitter->owner->globals->domain;
    return (interval){world->period_start, world->period_start + world->period};
}

// A stream that never pauses keeps its beat from one period to the next if it has a whole number of
// `cycles` of births in each.
static double looped_rate(const silt_emitter *emitter, double rate, double cycle) {
    double period = emitter->owner->globals->domain.period;
    if (period == 0 || rate == 0) {
        return rate;
    }
    interval open = open_part(emitter, first_period(emitter));
    bool steady = open.end - open.start > period - 4 * PERIOD_TICK;
    return steady ? fmax(round(rate * period / cycle), 1) * cycle / period : rate;
}

// How many times a burst has gone off before this time.
static double firings_before(const silt_emitter_desc *desc, const silt_burst *burst, double time) {
    double since = time - burst->time;
    return since <= 0 ? 0 : desc->burst_period > 0 ? ceil(since / desc->burst_period) : 1;
}

static bool is_nozzle(const silt_emitter *emitter) {
    return emitter->desc.shape == SILT_EMIT_NOZZLE;
}

static bool has_extent(const silt_emitter_desc *desc) {
    return desc->shape == SILT_EMIT_BOX || desc->shape == SILT_EMIT_MESH;
}

// How many of something an emitter gives in a second: `scale`, times the curve if there is one.
typedef struct outflow {
    const track *curve;
    double scale;
} outflow;

// Of particles. A nozzle's go by its flow, or else by its speed.
static outflow outflow_of(const silt_emitter *emitter) {
    const opening *from = &emitter->opening;
    if (!is_nozzle(emitter)) {
        const track *rate = animator_find(&emitter->animated, "rate");
        return (outflow){rate, rate ? 1 : looped_rate(emitter, emitter->desc.rate, 1)};
    }
    const track *flow = animator_find(&emitter->animated, "flow");
    const track *curve = flow ? flow : animator_find(&emitter->animated, "speed");
    double volume = flow ? 1 : nozzle_area(&emitter->desc, from->dimensions);
    return (outflow){curve, curve ? volume / pow(from->pitch, from->dimensions) : from->max_rate};
}

static double amount_in(outflow given, interval open) {
    return given.scale *
           (given.curve ? fmax(track_integral(given.curve, open).x, 0) : open.end - open.start);
}

// When it has given this much.
static double time_of(outflow given, interval open, double amount) {
    return given.curve       ? track_time_of_area(given.curve, open, amount / given.scale)
           : given.scale > 0 ? open.start + amount / given.scale
                             : open.start;
}

static double births_in(const silt_emitter *emitter, interval time) {
    if (is_sub_emitter(emitter)) {
        return 0; // its children come as the frame ends
    }
    const silt_emitter_desc *desc = &emitter->desc;
    interval open = open_part(emitter, time);
    double births = ceil(amount_in(outflow_of(emitter), open));
    if (births > 0 && is_nozzle(emitter)) {
        births += (double)emitter->opening.sites.count; // it lays whole layers
    }
    for (size_t i = 0; i < desc->burst_count; i++) {
        const silt_burst *burst = &desc->bursts[i];
        births += burst->count *
                  (firings_before(desc, burst, open.end) - firings_before(desc, burst, open.start));
    }
    return births;
}

double emitter_births_in_period(const silt_emitter *emitter) {
    return births_in(emitter, first_period(emitter));
}

// At most. A frame that is partly in two periods may have the births of either.
static double births_in_frame(const silt_emitter *emitter, interval frame) {
    const silt_world_desc *world = &emitter->owner->globals->domain;
    bool straddles = world->period > 0 && period_began(world, frame.start) !=
                                              period_began(world, frame.end - 4 * PERIOD_TICK);
    return births_in(emitter, frame) + (straddles ? emitter_births_in_period(emitter) : 0);
}

// A solver's masses go by a power of the radius, or as near as makes no difference.
static void choose_masses(silt_emitter *emitter, solver_hooks solver) {
    const float *radius = emitter->desc.particle_radius;
    float *mass = emitter->mass;
    bool given = emitter->desc.mass[1] > 0;
    for (int k = 0; k < 2; k++) {
        mass[k] = given ? emitter->desc.mass[k] : (float)solver.mass(solver.user, radius[k]);
    }
    emitter->mass_power =
        given || radius[0] == radius[1] ? 0 : logf(mass[1] / mass[0]) / logf(radius[1] / radius[0]);
}

static void widen(silt_stats *expected, const silt_emitter *emitter, interval frame, double births,
                  double speed, double spin) {
    const silt_emitter_desc *desc = &emitter->desc;
    const silt_world_desc *world = &emitter->owner->globals->domain;
    dvec3 size = vscale(from_floats(desc->extent), has_extent(desc) ? 0.5 : 0);
    for (int axis = 0; emitter->pooled && axis < 3; axis++) {
        const silt_mesh_info *mesh = &pooled_shape(emitter->pooled)->info;
        size.at[axis] *= 2 * fmaxf(-mesh->min[axis], mesh->max[axis]);
    }
    double reach = length(size) + desc->radius;
    bool first = expected->count == 0;
    dvec3 position = trajectory_at(&emitter->path, frame.end).position;
    for (int axis = 0; axis < world->dimensions; axis++) {
        double x = fmin(fmax(position.at[axis], world->min[axis]), world->max[axis]);
        expected->min_position[axis] = fmin(first ? x : expected->min_position[axis], x - reach);
        expected->max_position[axis] = fmax(first ? x : expected->max_position[axis], x + reach);
    }
    expected->min_radius = fmin(first ? INFINITY : expected->min_radius, desc->particle_radius[0]);
    expected->max_radius = fmax(expected->max_radius, desc->particle_radius[1]);
    expected->min_mass = fmin(first ? INFINITY : expected->min_mass, emitter->mass[0]);
    expected->max_mass = fmax(expected->max_mass, emitter->mass[1]);
    expected->max_speed =
        fmax(expected->max_speed, desc->speed[1] + length(from_floats(desc->velocity)) +
                                      fabsf(desc->inherit) * (speed + spin * reach));
    expected->count = (uint32_t)fmin(expected->count + births, SILT_MAX_PARTICLES);
}

void emission_begin_frame(emission *sources, interval frame) {
    EACH (silt_emitter, emitter, sources->emitters) {
        trajectory_begin_frame(&emitter->path, frame);
    }
}

void emission_sample(emission *sources, sampling how, interval time) {
    EACH (silt_emitter, emitter, sources->emitters) {
        bool wraps = how == SAMPLE_PEAK && emitter->owner->globals->domain.period > 0;
        emitter_sample(emitter, how, own_time(emitter, wraps ? first_period(emitter) : time));
    }
}

double emission_predict(emission *sources, interval frame, solver_hooks solver,
                        silt_stats *expected) {
    double fastest_spin = 0;
    EACH (silt_emitter, emitter, sources->emitters) {
        if (!emitter_update_opening(emitter, sticky_slot(emitter->owner->gpu->errors))) {
            break;
        }
        emitter_require_fields(emitter); // the group may have another solver
        double speed = 0;
        double spin = 0;
        double births = births_in_frame(emitter, frame);
        trajectory_limits(&emitter->path, frame, &speed, &spin);
        speed += mesh_pool_begin_frame(emitter->owner, emitter->pooled, emitter->desc.extent,
                                       frame.start, frame.end);
        fastest_spin = fmax(fastest_spin, spin);
        if (births > 0 || is_sub_emitter(emitter)) {
            choose_masses(emitter, solver);
        }
        if (births > 0) {
            widen(expected, emitter, frame, births, speed, spin);
        }
    }
    return fastest_spin * (frame.end - frame.start); // a radian a step
}

static double inlet_length(const silt_emitter *emitter, interval step) {
    interval open = open_part(emitter, step);
    return open.end > open.start ? emitter->opening.inlet_length : 0;
}

static gpu_emitter row_of(const silt_emitter *emitter, interval step) {
    const silt_emitter_desc *desc = &emitter->desc;
    uint32_t world_seed = emitter->owner->globals->domain.seed;
    gpu_emitter row = {
        .transform =
            motion_transform(trajectory_through(&emitter->path, step), emitter->id, desc->local),
        .size = {desc->radius},
        .inherit = desc->inherit,
        .angle = (float)(desc->shape == SILT_EMIT_POINT ? M_PI : desc->angle * M_PI / 180),
        .mass_power = emitter->mass_power,
        .speed = {desc->speed[0], desc->speed[1]},
        .lifetime = {desc->lifetime[0], desc->lifetime[1]},
        .radius = {desc->particle_radius[0], desc->particle_radius[1]},
        .mass = {emitter->mass[0], emitter->mass[1]},
        .shape = desc->shape,
        .stream = hash_word(hash_word(hash_word(world_seed) + desc->seed) + emitter->id),
        .mesh_at = emitter->pooled ? emitter->pooled->at : 0,
        .triangles = emitter->pooled ? desc->mesh->info.triangles : 0,
        .guide_time = (float)emitter->opening.guide_time,
        .guide_speed = (float)emitter->opening.guide_speed,
        .guide_reach = (float)(2 * emitter->opening.pitch),
        .inlet_length = (float)inlet_length(emitter, step),
        .speed_across = (float)(desc->speed[1] * sin(fmin(desc->angle, 90) * M_PI / 180))};
    row.transform.paint = emitter->paint ? 1 + emitter->paint->at : 0;
    to_floats(emitter->opening.flow, row.guide_axis);
    if (has_extent(desc)) {
        memcpy(row.size, desc->extent, sizeof row.size);
    }
    dvec3 aim = normalize(from_floats(desc->direction));
    to_floats(length(aim) > 0 ? aim : AXES[1], row.direction); // keyframes may pass through zero
    if (emitter->pooled) {
        row.direction[0] = desc->mesh->inward ? -1 : 1;
    }
    if (pooled_deforms(emitter->pooled)) {
        row.direction[1] = (float)(emitter->pooled->changing->end - step.end);
        row.direction[2] = 1;
        row.guide_time = 0; // its flow has no one axis
    } else if (emitter->pooled) {
        row.direction[1] = row.direction[2] = 0;
    }
    memcpy(row.velocity, desc->velocity, sizeof row.velocity);
    return row;
}

// The births of one step. With no rows, they are only counted.
typedef struct schedule {
    gpu_birth_batch *rows;
    uint32_t first_place; // the row after the last batch
    uint32_t batches;
    double births, places;
} schedule;

// Returns where their places go, if the host is to give them.
static gpu_birth_place *add_batch(schedule *plan, silt_emitter *emitter, gpu_birth_batch births,
                                  double count) {
    bool placed = emitter->opening.sites.count > 0;
    if (count > 0 && plan->rows) {
        births.first = (uint32_t)plan->births;
        births.serial = emitter->serial;
        births.places = placed ? plan->first_place + (uint32_t)plan->places : 0;
        emitter->serial += (uint32_t)count;
        plan->rows[plan->batches] = births;
    }
    plan->batches += count > 0;
    plan->births += count;
    plan->places += placed ? count : 0;
    return births.places ? (gpu_birth_place *)&plan->rows[births.places] : NULL;
}

// Births from `first` to `last` in the emitter's own time, which have the speed of their middle.
static gpu_birth_batch batch_of(const silt_emitter *emitter, uint32_t row, interval step,
                                double first, double last) {
    gpu_birth_batch births = {.emitter = row,
                              .time_left = (float)(own_time(emitter, step).end - first)};
    const track *speed = animator_find(&emitter->animated, "speed");
    const track *flow = is_nozzle(emitter) ? animator_find(&emitter->animated, "flow") : NULL;
    for (int k = 0; k < 2 && (speed || flow); k++) {
        double time = (first + last) / 2;
        double own =
            speed ? track_at(speed, time).at[k]
                  : track_at(flow, time).x / nozzle_area(&emitter->desc, emitter->path.dimensions);
        births.more_speed[k] = (float)(own - emitter->desc.speed[k]);
    }
    return births;
}

static jet_fall fall_of(const silt_emitter *emitter, interval step) {
    const silt_world_desc *world = &emitter->owner->globals->domain;
    dvec3 gravity = emitter->opening.gravity;
    jet_fall fall = {rotate(conjugate(trajectory_at(&emitter->path, step.end).rotation), gravity),
                     0};
    for (int axis = 0; axis < world->dimensions; axis++) {
        fall.height += fabs(normalize(gravity).at[axis]) * (world->max[axis] - world->min[axis]);
    }
    return fall;
}

static void follow_deformation(const silt_emitter *emitter, uint32_t count,
                               gpu_birth_place *places) {
    for (uint32_t k = 0; pooled_deforms(emitter->pooled) && k < count; k++) {
        attach_place(&emitter->desc, &places[k]);
    }
}

static void add_stream(schedule *plan, silt_emitter *emitter, gpu_birth_batch births, double count,
                       interval step) {
    uint32_t serial = emitter->serial;
    gpu_birth_place *places = add_batch(plan, emitter, births, count);
    if (places) {
        place_stream(&emitter->opening, &emitter->desc, fall_of(emitter, step), serial,
                     (uint32_t)count, places);
        follow_deformation(emitter, (uint32_t)count, places);
    }
}

// A nozzle's two layers take turns, at even times. With one site it has only one.
static void add_layers(schedule *plan, silt_emitter *emitter, uint32_t row, interval step) {
    const opening *from = &emitter->opening;
    interval open = open_part(emitter, step);
    size_t sites = from->sites.count;
    double turns = from->first_layer < sites ? 2 : 1;
    outflow layers = outflow_of(emitter);
    layers.scale = layers.scale / (double)sites * turns;
    layers.scale = layers.curve ? layers.scale : looped_rate(emitter, layers.scale, turns);
    double owed = emitter->owed + amount_in(layers, open);
    if (owed > SILT_MAX_PARTICLES) {
        plan->births += amount_in(outflow_of(emitter), open);
        return;
    }
    size_t next = emitter->serial % sites;
    for (uint32_t layer = 1; layer <= owed; layer++) {
        size_t end = next < from->first_layer ? from->first_layer : sites;
        double time = time_of(layers, open, layer - emitter->owed);
        add_stream(plan, emitter, batch_of(emitter, row, step, time, time), (double)(end - next),
                   step);
        next = end % sites;
    }
    emitter->owed = plan->rows ? owed - floor(owed) : emitter->owed;
}

// Births within a batch are evenly spaced, and alike in speed. So while either changes, a step's
// births go in up to this many.
enum { MOST_PIECES = 32 };

static void add_pieces(schedule *plan, silt_emitter *emitter, uint32_t row, double count,
                       interval step) {
    interval open = open_part(emitter, step);
    outflow rate = outflow_of(emitter);
    int pieces = animator_changes(&emitter->animated, open) ? MOST_PIECES : 1;
    for (int piece = 0; piece < pieces; piece++) {
        double before = floor(count * piece / pieces);
        double own = floor(count * (piece + 1) / pieces) - before;
        gpu_birth_batch births = {0};
        if (own > 0 && plan->rows) {
            double first = time_of(rate, open, before + 1 - emitter->owed);
            double last = own > 1 ? time_of(rate, open, before + own - emitter->owed) : first;
            births = batch_of(emitter, row, step, first, last);
            births.interval =
                (float)(rate.curve ? (last - first) / fmax(own - 1, 1) : 1 / rate.scale);
        }
        add_stream(plan, emitter, births, own, step);
    }
}

static void add_batches(schedule *plan, silt_emitter *emitter, uint32_t row, interval step) {
    const silt_emitter_desc *desc = &emitter->desc;
    interval open = open_part(emitter, step);
    for (size_t i = 0; i < desc->burst_count; i++) {
        const silt_burst *burst = &desc->bursts[i];
        double earlier = firings_before(desc, burst, open.start);
        double firings = firings_before(desc, burst, open.end) - earlier;
        for (uint32_t k = 0; k < firings && plan->births <= SILT_MAX_PARTICLES; k++) {
            double time = burst->time + (earlier + k) * desc->burst_period;
            uint32_t serial = emitter->serial;
            gpu_birth_place *places =
                add_batch(plan, emitter, batch_of(emitter, row, step, time, time), burst->count);
            if (places) {
                place_burst(&emitter->opening, desc, serial, burst->count, places);
                follow_deformation(emitter, burst->count, places);
            }
        }
    }
    double owed = emitter->owed + amount_in(outflow_of(emitter), open);
    if (owed >= 1) {
        add_pieces(plan, emitter, row, floor(owed), step);
    }
    emitter->owed = plan->rows ? owed - floor(owed) : emitter->owed;
}

static schedule schedule_births(emission *sources, interval step, gpu_birth_batch *rows,
                                uint32_t first_place) {
    schedule plan = {.rows = rows, .first_place = first_place};
    for (uint32_t row = 0; row < sources->emitters.count; row++) {
        silt_emitter *emitter = sources->emitters.items[row];
        const silt_world_desc *world = &emitter->owner->globals->domain;
        if (world->period > 0 && within_period(world, step).start == 0) {
            emitter->owed = 0.5; // as when it was new, so that it draws the same numbers again
            emitter->serial = 0;
        }
        if (!is_sub_emitter(emitter)) {
            (is_nozzle(emitter) ? add_layers : add_batches)(&plan, emitter, row, step);
        }
    }
    return plan;
}

// Returns whether any is local.
static bool write_rows(const emission *sources, gpu_particles *particles, interval step) {
    size_t values_size = (size_t)particles->columns.count * GPU_TEXEL;
    char *rows =
        gpu_scenery_section(particles->gpu, &particles->scenery, GPU_EMITTERS,
                            (uint32_t)sources->emitters.count, sizeof(gpu_emitter) + values_size);
    bool local = false;
    for (size_t i = 0; rows && i < sources->emitters.count; i++) {
        const silt_emitter *emitter = sources->emitters.items[i];
        gpu_emitter row = row_of(emitter, step);
        memcpy(rows, &row, sizeof row);
        memcpy(rows + sizeof row, emitter->start_values, values_size);
        rows += sizeof row + values_size;
        local |= emitter->desc.local;
    }
    return local;
}

void emission_show_inlets(const emission *sources, particle_set *set, interval step) {
    gpu_particles *particles = &set->data;
    if (!(particles->scenery.features & GPU_HAS_INLETS)) {
        return;
    }
    bool any = false;
    EACH (silt_emitter, emitter, sources->emitters) {
        any |= inlet_length(emitter, step) > 0;
    }
    if (any) {
        write_rows(sources, particles, step);
        gpu_scenery_upload(particles->gpu, &particles->scenery, GPU_EMITTERS);
    } else {
        gpu_scenery_section(particles->gpu, &particles->scenery, GPU_EMITTERS, 0, 0);
    }
}

// Whether any of their particles may be young enough to be guided.
static bool any_guided(const emission *sources, interval step) {
    bool guided = false;
    EACH (silt_emitter, emitter, sources->emitters) {
        double time = emitter->opening.guide_time;
        guided |= time > 0 && births_in(emitter, (interval){step.start - time, step.start}) > 0;
    }
    return guided;
}

static void run_kernel(gpu_kernel *kernel, const gpu_kernel_desc *desc, gpu_particles *particles) {
    if (!kernel->desc) {
        gpu_kernel_create(kernel, particles, desc);
    }
    gpu_kernel_run(kernel, particles, NULL);
}

void emission_step(emission *sources, particle_set *set, interval step) {
    gpu_particles *particles = &set->data;
    gpu_context *gpu = particles->gpu;
    if (!gpu_ok(gpu)) {
        return;
    }
    schedule plan = schedule_births(sources, step, NULL, 0);
    if (plan.births > SILT_MAX_PARTICLES) {
        sticky_fail(gpu->errors, SILT_ERROR_LIMIT,
                    "the emitters of group '%s' would make %.3g particles in one step, and a group "
                    "holds at most %u",
                    set->name, plan.births, SILT_MAX_PARTICLES);
    } else if ((double)set->next_id + plan.births > 0x1p32) {
        sticky_fail(gpu->errors, SILT_ERROR_LIMIT, "group '%s' has run out of 32-bit ids",
                    set->name);
    }
    if (!gpu_ok(gpu) || !particles_have_room(set, plan.births)) {
        return;
    }
    bool local = write_rows(sources, particles, step);
    schedule_births(sources, step,
                    gpu_scenery_section(gpu, &particles->scenery, GPU_BATCHES,
                                        plan.batches + (uint32_t)plan.places,
                                        sizeof(gpu_birth_batch)),
                    plan.batches);
    bool guided = any_guided(sources, step);
    if (local || guided || plan.births > 0) {
        gpu_scenery_upload(gpu, &particles->scenery, GPU_EMITTERS);
    }
    if (local) {
        run_kernel(&sources->follow_emitter, &gpu_follow_emitter, particles);
    }
    if (guided) {
        run_kernel(&sources->guide_newborn, &gpu_guide_newborn, particles);
    }
    gpu_spawn(&sources->births, particles, plan.batches, (uint32_t)plan.births,
              (uint32_t)set->next_id);
    set->next_id += (uint64_t)plan.births;
    if (set->kin.watched && plan.births > 0 && gpu_ok(gpu)) {
        gpu_origins_note_born(&set->kin.origins, particles,
                              particles->columns.slots - (uint32_t)plan.births,
                              step.end - set->kin.frame_start);
    }
}

double emission_largest_radius(const emission *sources) {
    double largest = 0;
    EACH (silt_emitter, emitter, sources->emitters) {
        largest = fmax(largest, emitter->desc.particle_radius[1]);
    }
    return largest;
}

void emission_forget_passes(emission *sources, gpu_context *gpu) {
    gpu_variants_free(gpu, &sources->births);
    gpu_litter_free(gpu, &sources->litter);
    gpu_variants_free(gpu, &sources->follow_emitter.variants);
    gpu_variants_free(gpu, &sources->guide_newborn.variants);
    *sources = (emission){.emitters = sources->emitters};
}

void archive_emitter_meshes(archive *file, emission *sources, const char *group) {
    unsigned long long stored = archive_peek(file, sources->emitters.count, UINT64_MAX);
    if (stored != sources->emitters.count) {
        sticky_fail(file->errors, SILT_ERROR_INPUT,
                    "it has %llu emitters in group %s, and the scene has %zu", stored, group,
                    sources->emitters.count);
    }
    EACH (silt_emitter, emitter, sources->emitters) {
        archive_pooled_mesh(file, emitter->owner, &emitter->pooled);
    }
}
