// A solver may hold energy of its own, of which the engine knows nothing: stars fall together,
// overlaps spring apart and birds fly. So energy beyond the budget is never enough by itself. The
// group must also run away as no push would make it, or be about to cost a ruinous number of steps.
#include "energy_budget.h"

// Kinetic energy over the budget, above which each of those two counts.
static const double runaway_excess = 100, ruinous_excess = 10;
// A frame is ruinous if it has so many steps, and so many times those that the group used to take.
static const double ruinous_substeps = 10000, ruinous_rise = 10;
// Under a steady push each doubling of speed takes twice as long as the last, and in an instability
// no longer. One that takes under a frame cannot be timed well, and always keeps pace. One that is
// far quicker than the last is the start of something new.
static const double pace_tolerance = 1.2, within_a_frame = 0.8, new_start = 0.35;
enum { RUNAWAY_DOUBLINGS = 3 };

double budget_total(const energy_budget *budget) {
    return budget->supplied + budget->fall;
}

// Returns whether the speed has doubled since it last did.
static bool follow_speed(energy_budget *budget, double speed, interval frame) {
    bool doubled = budget->mark_speed > 0 && speed >= 2 * budget->mark_speed;
    if (doubled) {
        double time = (frame.start - budget->mark_time) / log2(speed / budget->mark_speed);
        bool keeps_pace = time <= fmax(pace_tolerance * budget->doubling_time,
                                       within_a_frame * (frame.end - frame.start));
        bool sudden = time < new_start * budget->doubling_time;
        budget->doublings = keeps_pace && !sudden ? budget->doublings + 1 : 1;
        budget->doubling_time = time;
    } else if (speed < 0.5 * budget->mark_speed) {
        budget->doublings = 0;
    }
    if (doubled || budget->mark_speed == 0 || speed < 0.5 * budget->mark_speed) {
        budget->mark_speed = speed;
        budget->mark_time = frame.start;
    }
    return doubled;
}

static double span(const silt_world_desc *domain, int axis) {
    return (double)domain->max[axis] - domain->min[axis];
}

static bool is_out_of_control(const energy_budget *budget, const energy_report *now, double speed,
                              bool doubled) {
    double diagonal =
        hypot(hypot(span(now->domain, 0), span(now->domain, 1)), span(now->domain, 2));
    double allowed = budget_total(budget) + now->borrowed;
    bool crosses = speed * (now->frame.end - now->frame.start) > diagonal;
    bool runs_away = doubled && budget->doublings >= RUNAWAY_DOUBLINGS;
    bool ruinous = now->substeps > fmax(ruinous_substeps, ruinous_rise * budget->calm_substeps);
    return (now->stats->kinetic_energy > runaway_excess * allowed && runs_away && crosses) ||
           (now->stats->kinetic_energy > ruinous_excess * allowed && ruinous &&
            (runs_away || crosses || speed > 2 * budget->last_speed));
}

// A surface that moves at u adds 2 u to what it strikes. As a piston on a group of width L, it
// multiplies speeds at a rate of u / L.
static double speed_after(const energy_report *now, double speed) {
    const supply *given = now->given;
    double seconds = now->frame.end - now->frame.start;
    double width = INFINITY;
    for (int axis = 0; axis < now->domain->dimensions; axis++) {
        width = fmin(width, now->stats->max_position[axis] - now->stats->min_position[axis]);
    }
    width = fmax(width + 2 * now->stats->max_radius, 1e-30);
    speed = fmax(speed, given->wind_speed) + given->acceleration * seconds;
    return speed * exp(fmin(given->surface_speed * seconds / width, 1)) + 2 * given->surface_speed;
}

// What is added builds on the energy that the group has, so that a steady drive against friction
// does not raise the budget for ever. Only the part within the budget counts, so that a blow-up
// cannot vouch for itself. Free bodies count as part of the group.
static void add_supply(energy_budget *budget, const energy_report *now) {
    const supply *given = now->given;
    double mass = now->stats->mass + given->body_mass;
    double held = fmin(now->stats->kinetic_energy + given->body_energy, budget->supplied);
    double speed = mass > 0 ? speed_after(now, sqrt(2 * held / mass)) : 0;
    double birth_speed = speed_after(now, given->birth_speed);
    double energy = 0.5 * (mass * speed * speed + given->birth_mass * birth_speed * birth_speed);
    budget->supplied = fmax(budget->supplied, energy);

    double head = 0;
    for (int axis = 0; axis < now->domain->dimensions; axis++) {
        head += fabsf(now->domain->gravity[axis]) * span(now->domain, axis);
    }
    budget->fall = fmax(budget->fall, (mass + given->birth_mass) * head);
}

bool budget_is_blown(energy_budget *budget, const energy_report *now) {
    energy_budget next = *budget;
    double kinetic = now->stats->kinetic_energy;
    double speed = kinetic > 0 ? sqrt(2 * kinetic / now->stats->mass) : 0;
    bool doubled = follow_speed(&next, speed, now->frame);
    if (next.calm_substeps == 0 || next.excused > 0 || next.ignored) {
        next.supplied = fmax(next.supplied, kinetic + now->given->body_energy);
        next.excused -= next.excused > 0;
        next.doublings = 0;
    }
    if (next.revision != now->revision) { // a program may have thrown one
        next.supplied = fmax(next.supplied, now->given->body_energy);
        next.revision = now->revision;
    }
    if (is_out_of_control(&next, now, speed, doubled)) {
        return true;
    }
    if (kinetic <= budget_total(&next) + now->borrowed) {
        next.doublings = 0;
        next.calm_substeps = now->substeps >= 1 ? fmin(now->substeps, SILT_MAX_SUBSTEPS) : 1;
    }
    next.last_speed = speed;
    add_supply(&next, now);
    *budget = next;
    return false;
}

void budget_credit(energy_budget *budget, const batch *added) {
    const float *velocities = added->values[GPU_FIELD_VELOCITY];
    const float *masses = added->values[GPU_FIELD_MASS];
    size_t dimensions = (size_t)added->set->data.globals->domain.dimensions;
    for (size_t i = 0; velocities && masses && i < added->shown.count; i++) {
        for (size_t axis = 0; axis < dimensions; axis++) {
            double v = velocities[3 * i + axis];
            budget->supplied += 0.5 * masses[i] * v * v;
        }
    }
}

void budget_allow(energy_budget *budget, const silt_stats *before, double energy) {
    budget->supplied =
        fmax(budget->supplied, fmin(before->kinetic_energy, budget->supplied) + energy);
}

// As the next frame begins, and as it ends.
void budget_excuse(energy_budget *budget) {
    budget->excused = 2;
}

void archive_budget(archive *file, energy_budget *budget, uint64_t revision) {
    double *const numbers[] = {&budget->supplied,   &budget->fall,      &budget->calm_substeps,
                               &budget->mark_speed, &budget->mark_time, &budget->doubling_time,
                               &budget->last_speed};
    for (size_t i = 0; i < SILT_COUNT(numbers); i++) {
        archive_numbers(file, numbers[i], 1);
    }
    archive_count(file, &budget->doublings);
    uint32_t excused = (uint32_t)archive_peek(file, budget->excused, 2);
    bool counted = archive_peek(file, budget->revision == revision, 1);
    if (archive_is_reading(file)) {
        budget->excused = budget->excused ? budget->excused : excused;
        budget->revision = counted ? revision : 0;
    }
}
