#include "units.h"

#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

typedef struct unit {
    double size;   // in SI
    int powers[3]; // of length, time and mass
} unit;

// Symbols are told apart by letter case, as mm and Mm are, though a header may be all in
// capitals. Words are not, and may end in s.
static const struct {
    const char *symbols, *words;
    unit value;
} units[] = {
    {"1 -", "", {1, {0}}},
    {"m M", "metre meter", {1, {1}}},
    {"km Km KM", "kilometre kilometer", {1e3, {1}}},
    {"cm CM", "centimetre centimeter", {1e-2, {1}}},
    {"mm MM", "millimetre millimeter", {1e-3, {1}}},
    {"um UM \xC2\xB5m \xCE\xBCm", "micrometre micrometer micron", {1e-6, {1}}},
    {"nm NM", "nanometre nanometer", {1e-9, {1}}},
    {"\xC3\x85", "angstrom", {1e-10, {1}}},
    {"in IN", "inch inches", {0.0254, {1}}},
    {"ft FT", "foot feet", {0.3048, {1}}},
    {"yd YD", "yard", {0.9144, {1}}},
    {"s S", "sec second", {1, {0, 1}}},
    {"ms MS", "millisecond", {1e-3, {0, 1}}},
    {"us \xC2\xB5s \xCE\xBCs", "microsecond", {1e-6, {0, 1}}},
    {"min MIN", "minute", {60, {0, 1}}},
    {"h H", "hr hour", {3600, {0, 1}}},
    {"kg Kg KG", "kilogram", {1, {0, 0, 1}}},
    {"g G", "gram", {1e-3, {0, 0, 1}}},
    {"mg", "milligram", {1e-6, {0, 0, 1}}},
    {"t", "tonne", {1e3, {0, 0, 1}}},
    {"lb lbs LB LBS", "pound", {0.45359237, {0, 0, 1}}},
    {"mps", "", {1, {1, -1}}},
    {"mph", "", {0.44704, {1, -1}}},
    {"N", "newton", {1, {1, -2, 1}}},
    {"J", "joule", {1, {2, -2, 1}}},
    {"Pa", "pascal", {1, {-1, -2, 1}}},
    {"mPa", "", {1e-3, {-1, -2, 1}}},
    {"kPa", "", {1e3, {-1, -2, 1}}},
    {"MPa", "", {1e6, {-1, -2, 1}}},
    {"bar", "", {1e5, {-1, -2, 1}}},
};

static const unit *unit_named(const char *name, int length) {
    for (size_t u = 0; u < SILT_COUNT(units); u++) {
        const char *known = NULL;
        int size = 0;
        for (const char *rest = units[u].symbols; next_word(&rest, &known, &size);) {
            if (size == length && strncmp(known, name, (size_t)size) == 0) {
                return &units[u].value;
            }
        }
        for (const char *rest = units[u].words; next_word(&rest, &known, &size);) {
            bool fits = size == length || (size + 1 == length && strchr("sS", name[size]));
            if (fits && strncasecmp(known, name, (size_t)size) == 0) {
                return &units[u].value;
            }
        }
    }
    return NULL;
}

static bool skip(const char **at, const char *prefix) {
    bool found = strncmp(*at, prefix, strlen(prefix)) == 0;
    *at += found ? strlen(prefix) : 0;
    return found;
}

// "^2", "2", "**-1", "-1" or a superscript; 1 if there is none.
static int read_power(const char **at) {
    static const char *const superscripts[] = {"\xC2\xB9", "\xC2\xB2", "\xC2\xB3"};
    const char *next = *at;
    if (!skip(&next, "^")) {
        skip(&next, "**");
    }
    int sign = skip(&next, "-") || skip(&next, "\xE2\x81\xBB") ? -1 : 1;
    for (int power = 1; power <= 3; power++) {
        if (skip(&next, (char[]){(char)('0' + power), '\0'}) ||
            skip(&next, superscripts[power - 1])) {
            *at = next;
            return sign * power;
        }
    }
    return 1;
}

// The longest known name at the start of `*at`, which must not run on into other letters.
static const unit *read_name(const char **at) {
    for (int length = (int)strnlen(*at, 16); length > 0; length--) {
        const unit *found = unit_named(*at, length);
        char next = (char)((*at)[length] | ' ');
        if (found && (next < 'a' || next > 'z')) {
            *at += length;
            return found;
        }
    }
    return NULL;
}

// All that follows a slash divides, as in "kg/m s".
static bool read_unit(const char *at, unit *result) {
    *result = (unit){.size = 1};
    int side = 1;
    while (at && *(at += strspn(at, " .*"))) {
        if (skip(&at, "/") || skip(&at, "per ")) {
            side = -1;
        } else if (!skip(&at, "\xC2\xB7")) {
            const unit *part = read_name(&at);
            if (!part) {
                return false;
            }
            int power = side * read_power(&at);
            result->size *= pow(part->size, power);
            for (int k = 0; k < 3; k++) {
                result->powers[k] += power * part->powers[k];
            }
        }
    }
    return true;
}

bool unit_factor(const char *from, const char *to, double *factor) {
    unit a;
    unit b;
    *factor = 1;
    if (from && to && strcmp(from, to) == 0) { // a solver may have a unit of its own
        return true;
    }
    if (!read_unit(from, &a) || !read_unit(to, &b)) {
        return false;
    }
    *factor = a.size / b.size;
    return memcmp(a.powers, b.powers, sizeof a.powers) == 0;
}

static bool introduces_unit(const char *word, size_t length) {
    return (length == 2 && strncasecmp(word, "in", 2) == 0) ||
           ((length == 4 || length == 5) && strncasecmp(word, "units", length) == 0);
}

bool unit_mentioned(const char *prose, const char *end, char name[UNIT_NAME_MAX]) {
    static const char gaps[] = " \t\r\n\"#%()[],.:;=";
    bool expected = false;
    for (size_t length = 0; (prose += strspn(prose, gaps)) < end && *prose; prose += length) {
        length = strcspn(prose, gaps);
        double factor = 1;
        bool introduces = introduces_unit(prose, length);
        if (expected && !introduces && length < UNIT_NAME_MAX) {
            snprintf(name, UNIT_NAME_MAX, "%.*s", (int)length, prose);
            if (unit_factor(name, "m", &factor) && factor != 1) {
                return true;
            }
        }
        expected = introduces;
    }
    return false;
}
