// Numbers as people write them. Call these in the C locale.
#pragma once

#include <stdbool.h>

// Accepts only a whole string that is a decimal number, and finite as a float.
bool parse_number(const char *string, double *value);
// The same, or one such number over another, as in 30000/1001.
bool parse_fraction(const char *string, double *value);
