// Emitters whose particles are the children of other particles.
#pragma once

#include "engine/energy/energy_budget.h"
#include "engine/render/appearance.h"

// `groups` lists every group's appearance, which has its particles and their colour.

// As a frame begins, once no group is `watched`: has the parents' groups note what these need. One
// whose `notes_every_hit` it sets must then be given its columns for hits.
void sub_emitters_watch(const emission *sources, const list *groups);
// As it ends, makes their children in `own`.
void sub_emitters_run(emission *sources, const appearance *own, const list *groups,
                      energy_budget *energy, interval frame);
