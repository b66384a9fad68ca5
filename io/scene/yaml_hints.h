// Mistakes in YAML that are hard to see, and that its parser does not name.
#ifndef IO_YAML_HINTS_H
#define IO_YAML_HINTS_H

#include <silt/base.h>

typedef struct slip {
    size_t line;
    const char *what; // NULL if none was found
} slip;

// The first that can spoil a value, or with `syntax` the first that can spoil the parse too.
slip slip_find(const char *source, bool syntax);
// Adds it to the message, as a possible cause.
void slip_mention(slip found, silt_error *error);

#endif
