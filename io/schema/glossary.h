// What the keys of a scene mean, and which of the reader's tables goes where.
#pragma once

#include "io/scene/scene_keys.h"

// A form is alternatives with spaces between them. Each is `number`, `whole`, or the name of a
// definition: a section, a list of words or a common form. After it, {} makes it a map of names to
// such values, [] a list of them, and [2] or [2-3] a list of that length.
typedef struct meaning {
    const char *key;
    const char *form; // beside what its row among the animated keys gives; or NULL
    const char *help;
    double min, max; // of its numbers, unless both are 0
} meaning;

// A kind of map.
typedef struct section {
    const char *name;
    const char *const *keys;
    const meaning *meanings; // a key that is not here is in shared_meanings
    const animated_key *animated[3];
    const char *required[3]; // up to a NULL
    const scene_kind *kinds; // in place of `keys`; the first of `required` chooses among them
    bool is_source;          // so it also has source_keys, and the fields of its group's solver
    bool is_open;            // to whatever keys its solver gives it
} section;

typedef struct word_list {
    const char *name;
    const char *const *words;
} word_list;

// Each ends with a row that has no name.
extern const section sections[];
extern const word_list word_lists[];
extern const meaning common_forms[], shared_meanings[];
