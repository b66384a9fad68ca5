#include "number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool parse_number(const char *string, double *value) {
    // strtod alone would also take hexadecimal, "nan" and "inf".
    if (string[strspn(string, "0123456789+-.eE")] != '\0') {
        return false;
    }
    char *end = NULL;
    *value = strtod(string, &end);
    return end != string && *end == '\0' && fabs(*value) < 0x1.ffffffp127;
}
