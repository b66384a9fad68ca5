// All that a group's slots hold, on the host: the removed and the hidden too, in their order.
#ifndef CORE_CONTENTS_H
#define CORE_CONTENTS_H

#include "engine/particles/batch.h"

// A field that is asleep, or scratch that has lapsed, is NULL.
batch contents_take(silt_group *group);
// Puts them in place of the group's own. The solver sees them anew if it lacks any of its fields.
void contents_put(silt_group *group, const batch *contents, bool whole);

#endif
