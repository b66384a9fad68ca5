// Mistakes in YAML that are hard to see, and that its parser does not name.
#pragma once

#include <silt/base.h>

typedef struct yaml_hint {
    size_t line;
    const char *what; // NULL if none was found
} yaml_hint;

// The first mistake that can spoil a value, or with `syntax` the first that can spoil the parse
// too.
yaml_hint yaml_hint_find(const char *source, bool syntax);
