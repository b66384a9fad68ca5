// Units of length, time and mass, and their products, as the headings of tables give them.
#pragma once

#include <stdbool.h>

// What a number in `from`, such as "g/cm^3" or "m s-1", is multiplied by to be in `to`. False if
// either is unknown, or they measure different things. NULL, "" and "-" are pure numbers.
bool unit_factor(const char *from, const char *to, double *factor);

enum { UNIT_NAME_MAX = 16 };

// Finds a length other than the metre in prose, such as "Units: mm" or "positions in feet".
bool unit_mentioned(const char *prose, const char *end, char name[UNIT_NAME_MAX]);
