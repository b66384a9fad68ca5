// Numbers as people write them. Call these in the C locale.
#ifndef IO_NUMBER_H
#define IO_NUMBER_H

#include <stdbool.h>

// Accepts only a whole string that is a decimal number, and finite as a float.
bool parse_number(const char *string, double *value);

#endif
