#include "column_names.h"

#include "base/text.h"
#include "units.h"

#include <ctype.h>
#include <strings.h>

#define SEPARATORS " _-.:[]()"

// Other names of scalars and of vectors, in lower case and without separators.
static const char *const synonyms[][2] = {
    {"id", "ids identifier particleid particleidentifier pointid atomid"},
    {"position",
     "p pos point points co coord coords coordinate coordinates location centre center"},
    {"x", "xu"}, // LAMMPS, unwrapped
    {"y", "yu"},
    {"z", "zu"},
    {"velocity", "v vel velocities"},
    {"radius", "r rad radii particleradius pscale"},
    {"diameter", "diam particlediameter"},
    {"mass", "masses particlemass"},
    {"red", "diffusered rf cdr cdx cd0 colorr"},
    {"green", "diffusegreen gf cdg cdy cd1 colorg"},
    {"blue", "diffuseblue bf cdb cdz cd2 colorb"},
};

const char *quantity_name(const silt_solver *solver, size_t quantity) {
    static const char *const names[] = {"group", "diameter", "red", "green", "blue"};
    if (quantity < QUANTITY_SCALARS) {
        return names[quantity];
    }
    const silt_scalar *scalar = silt_solver_scalar(solver, quantity - QUANTITY_SCALARS);
    return scalar ? scalar->name : NULL;
}

int quantity_named(const silt_solver *solver, const char *name) {
    int found = QUANTITY_NONE;
    const char *known = NULL;
    for (size_t q = 0; (known = quantity_name(solver, q)); q++) {
        found = strcasecmp(known, name) == 0 ? (int)q : found;
    }
    return found;
}

const silt_scalar *quantity_scalar(const silt_solver *solver, int quantity) {
    int index = (quantity == QUANTITY_DIAMETER ? QUANTITY_RADIUS : quantity) - QUANTITY_SCALARS;
    return index < 0 ? NULL : silt_solver_scalar(solver, (size_t)index);
}

static void squeeze(const char *name, char key[HEADING_MAX]) {
    size_t length = 0;
    for (; *name && length < HEADING_MAX - 1; name++) {
        if (!strchr(SEPARATORS, *name)) {
            key[length++] = (char)tolower((unsigned char)*name);
        }
    }
    key[length] = '\0';
}

static bool is_name_of(const char *own, const char *key, size_t length) {
    char squeezed[HEADING_MAX];
    squeeze(own, squeezed);
    bool found = strlen(squeezed) == length && strncmp(squeezed, key, length) == 0;
    for (size_t s = 0; !found && s < SILT_COUNT(synonyms); s++) {
        const char *rest = strcmp(synonyms[s][0], own) == 0 ? synonyms[s][1] : "";
        const char *other = NULL;
        for (int size = 0; !found && next_word(&rest, &other, &size);) {
            found = (size_t)size == length && strncmp(other, key, length) == 0;
        }
    }
    return found;
}

// The digit in "Points:0" or "v[2]", or NULL. One that nothing sets off, as in "v0", is no axis.
static const char *axis_digit(const char *name) {
    size_t end = strlen(name);
    end -= end > 0 && strchr("])", name[end - 1]);
    return end > 2 && strchr("012", name[end - 1]) && strchr(SEPARATORS, name[end - 2])
               ? name + end - 1
               : NULL;
}

// "P[x]", "Position.X", "x-velocity", "velocity:0", and OpenFOAM's "U:0".
static bool is_component(const silt_scalar *scalar, const char *name, const char *key) {
    size_t stem = strlen(key) - 1;
    const char *vector = scalar->field->name;
    char letter = "xyz"[scalar->component];
    bool numbered = axis_digit(name) && key[stem] == '0' + scalar->component;
    return ((numbered || key[stem] == letter) && is_name_of(vector, key, stem)) ||
           (key[0] == letter && stem > 1 && is_name_of(vector, key + 1, stem)) ||
           (numbered && stem == 1 && key[0] == 'u' && strcmp(vector, "velocity") == 0);
}

static int quantity_spelled(const silt_solver *solver, const char *name) {
    name += strncasecmp(name, "scalar_", 7) == 0 ? 7 : 0; // CloudCompare's PLY
    int found = quantity_named(solver, name);
    char key[HEADING_MAX];
    squeeze(name, key);
    const char *own = NULL;
    for (int q = QUANTITY_DIAMETER; found < 0 && key[0] && (own = quantity_name(solver, (size_t)q));
         q++) {
        const silt_scalar *scalar = quantity_scalar(solver, q);
        if (is_name_of(own, key, strlen(key)) ||
            (scalar && scalar->field->type == SILT_VECTOR && is_component(scalar, name, key))) {
            found = q;
        }
    }
    return found;
}

static void copy_trimmed(char to[HEADING_MAX], const char *start, const char *end) {
    while (start < end && *start == ' ') {
        start++;
    }
    while (start < end && end[-1] == ' ') {
        end--;
    }
    snprintf(to, HEADING_MAX, "%.*s", (int)(end - start), start);
}

static heading split_at(const char *label, const char *mark, const char *end) {
    heading parts;
    copy_trimmed(parts.name, label, mark);
    copy_trimmed(parts.unit, mark + 1, end);
    return parts;
}

// "x (mm)" or "P[x] [m]". What is in the brackets is a unit unless it is an axis.
static bool split_bracket(const char *label, heading *parts) {
    size_t length = strlen(label);
    const char *mark = length && label[length - 1] == ')'   ? strrchr(label, '(')
                       : length && label[length - 1] == ']' ? strrchr(label, '[')
                                                            : NULL;
    if (!mark || (strlen(mark) == 3 && strchr("xyzXYZ012", mark[1]))) {
        return false;
    }
    *parts = split_at(label, mark, label + length - 1);
    return true;
}

// "x_mm", "x / mm", "x in mm" or "vx_m_s". Without brackets, only a unit that suits the quantity is
// one, and not where it is also a word, as in "age_min". An underscore in it divides or multiplies.
static bool split_suffix(const silt_solver *solver, const char *label, const char *mark,
                         int quantity, heading *parts) {
    const silt_scalar *scalar = quantity_scalar(solver, quantity);
    if (!scalar || !scalar->field->unit || !strcmp(mark, "_min") || !strcmp(mark, "_in")) {
        return false;
    }
    for (const char *join = "/ "; *join; join++) {
        *parts = split_at(label, mark, mark + strlen(mark));
        if (strncmp(parts->unit, "in ", 3) == 0) {
            memset(parts->unit, ' ', 2);
        }
        for (char *c = parts->unit; (c = strchr(c, '_'));) {
            *c = *join;
        }
        double factor = 0;
        if (!strchr("/", parts->unit[0]) &&
            unit_factor(parts->unit, scalar->field->unit, &factor)) {
            return true;
        }
    }
    return false;
}

static const char *next_mark(const char *after) {
    return *after ? strpbrk(after + 1, "_ /") : NULL;
}

heading heading_split(const silt_solver *solver, const char *label, int quantity) {
    heading parts;
    if (quantity_spelled(solver, label) != quantity) {
        if (split_bracket(label, &parts)) {
            return parts;
        }
        for (const char *mark = next_mark(label); mark; mark = next_mark(mark)) {
            if (split_suffix(solver, label, mark, quantity, &parts)) {
                return parts;
            }
        }
    }
    parts.unit[0] = '\0';
    snprintf(parts.name, sizeof parts.name, "%s", label);
    return parts;
}

static int quantity_alone(const silt_solver *solver, const char *label, heading *parts) {
    snprintf(parts->name, sizeof parts->name, "%s", label);
    int found = quantity_spelled(solver, label);
    if (found < 0 && split_bracket(label, parts)) {
        // After a count or a colour, other words in brackets make it another column.
        found = quantity_spelled(solver, parts->name);
        const silt_scalar *scalar = quantity_scalar(solver, found);
        bool has_unit = scalar && scalar->field->unit;
        return has_unit || unit_factor(parts->unit, NULL, &(double){0}) ? found : QUANTITY_NONE;
    }
    for (const char *mark = next_mark(label); found < 0 && mark; mark = next_mark(mark)) {
        copy_trimmed(parts->name, label, mark);
        found = quantity_spelled(solver, parts->name);
        found = split_suffix(solver, label, mark, found, parts) ? found : QUANTITY_NONE;
    }
    return found;
}

static bool has_heading(const char *const *headings, size_t count, const char *start, size_t size) {
    bool found = false;
    for (size_t i = 0; i < count && !found; i++) {
        found = strncasecmp(headings[i], start, size) == 0;
    }
    return found;
}

int heading_quantity(const silt_solver *solver, const char *const *headings, size_t count,
                     size_t index) {
    static const char *const channels[] = {"r", "g", "b"};
    const char *label = headings[index];
    int found = quantity_named(solver, label);
    if (found >= 0 || strlen(label) >= HEADING_MAX) {
        return found;
    }
    size_t present = 0;
    for (int c = 0; c < 3; c++) {
        found = strcasecmp(label, channels[c]) == 0 ? QUANTITY_RED + c : found;
        present += strlen(label) == 1 && has_heading(headings, count, channels[c], 2);
    }
    if (found >= 0 && present > 1) {
        return present == 3 ? found : QUANTITY_NONE;
    }
    heading parts;
    found = quantity_alone(solver, label, &parts);
    if (strcasecmp(parts.name, "r") == 0 &&
        (has_heading(headings, count, "theta", 5) || has_heading(headings, count, "phi", 3))) {
        return QUANTITY_NONE;
    }
    const char *digit = found < 0 ? NULL : axis_digit(parts.name);
    if (digit) { // otherwise they count from 1
        size_t size = (size_t)(digit - parts.name) + 1;
        parts.name[size - 1] = '0';
        return has_heading(headings, count, parts.name, size) ? found : QUANTITY_NONE;
    }
    return found;
}
