// Tells a group that has blown up from one that is merely fast. See docs/stability.md.
#pragma once

#include "supply.h"

// All zero until the group's first frame.
typedef struct energy_budget {
    double supplied;      // the most kinetic energy that the scene can have given it, J
    double fall;          // and the most that gravity can: its mass, through the whole domain
    double calm_substeps; // of the last frame that began within those

    // The rms speed is followed from one doubling to the next.
    double mark_speed, mark_time;
    double doubling_time; // of the last
    uint32_t doublings;   // in a row over the budget, each about as quick as the one before
    double last_speed;    // as the last frame began

    uint32_t excused;  // frames for which whatever energy it has counts as supplied
    uint64_t revision; // of the scenery, when its bodies were last counted in
    bool ignored;
} energy_budget;

// A group at the start of a frame.
typedef struct energy_report {
    const silt_world_desc *domain;
    const silt_stats *stats;
    const supply *given;
    interval frame;
    double substeps; // that its solver asks for
    double borrowed; // the budgets of the groups that can push it, J
    uint64_t revision;
} energy_report;

// Returns whether it has blown up. If so the budget is left as it was, and otherwise it is carried
// to the end of the frame.
bool budget_is_blown(energy_budget *budget, const energy_report *now);
double budget_total(const energy_budget *budget);
// Counts in particles that a program has added.
void budget_credit(energy_budget *budget, const batch *added);
// For a change whose work the engine cannot know, as of a solver's parameter.
void budget_excuse(energy_budget *budget);
// `revision` is the scenery's. An excuse that it has been given outlasts reading.
void archive_budget(archive *file, energy_budget *budget, uint64_t revision);
// For children, which may bring this much kinetic energy to a group that began the frame so.
void budget_allow(energy_budget *budget, const silt_stats *before, double energy);
