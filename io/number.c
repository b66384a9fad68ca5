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

bool parse_fraction(const char *string, double *value) {
    const char *slash = strchr(string, '/');
    if (!slash) {
        return parse_number(string, value);
    }
    char above[64] = "";
    size_t length = strcspn(string, " /");
    double below = 0;
    if (length >= sizeof above || string + length + strspn(string + length, " ") != slash ||
        !parse_number(memcpy(above, string, length), value) ||
        !parse_number(slash + 1 + strspn(slash + 1, " "), &below) || !(below > 0)) {
        return false;
    }
    *value /= below;
    return fabs(*value) < 0x1.ffffffp127;
}
