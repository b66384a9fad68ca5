// The fields that a group has beside its solver's: those that it declares, and the columns that its
// files keep.
#include "scene.h"

#include "base/allocate.h"
#include "io/number.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

typedef struct extras {
    reader *in;
    const silt_solver *solver;
    silt_field fields[SILT_MAX_EXTRA_FIELDS];
    size_t count;
} extras;

// The group may have it already.
static void want_field(extras *wanted, const node *at, const char *name, silt_type type) {
    for (size_t i = 0; i < wanted->count; i++) {
        if (strcmp(wanted->fields[i].name, name) == 0) {
            return;
        }
    }
    silt_error cause;
    if (!silt_solver_check_new_field(wanted->solver, name, &cause)) {
        reader_fail_from(wanted->in, at, &cause);
    } else if (wanted->count == SILT_MAX_EXTRA_FIELDS) {
        reader_fail(wanted->in, at,
                    "with '%s' the group has over %d extra fields; name those that it needs", name,
                    SILT_MAX_EXTRA_FIELDS);
    } else {
        wanted->fields[wanted->count++] = (silt_field){.name = name, .type = type};
    }
}

static void read_declared(extras *wanted, const node *all) {
    reader *in = wanted->in;
    if (!is_given(in, all)) {
        return;
    }
    if (all->kind == NODE_SCALAR) {
        reader_fail(in, all, "expected a list of names, or a map of names to types");
    }
    for (const node *item = all->first; item && reader_ok(in); item = item->next) {
        const char *name = item->key;
        int type = 0;
        if (all->kind == NODE_MAP) {
            read_word(in, item, field_type_words, &type);
        } else if (!read_text(in, item, &name)) {
            reader_fail(in, item, "expected a name");
            return;
        }
        want_field(wanted, item, name, (silt_type)type);
    }
}

// "Wall Shear (Pa)" gives wall_shear. It is empty if the heading has no ASCII letter or digit.
static void plain_name(const char *heading, char name[SILT_NAME_MAX + 1]) {
    heading += strncasecmp(heading, "scalar_", 7) == 0 ? 7 : 0; // CloudCompare's PLY
    const char *unit = strpbrk(heading, "([");
    bool is_axis = unit && unit[1] && strchr("xyzXYZ0123456789", unit[1]) && unit[2] == ']';
    const char *end = unit && unit > heading && !is_axis ? unit : heading + strlen(heading);
    size_t length = 0;
    bool parted = false;
    for (const char *c = heading; c < end && length + parted < SILT_NAME_MAX; c++) {
        bool plain = (unsigned char)*c < 128 && isalnum((unsigned char)*c);
        if (plain && parted) {
            name[length++] = '_';
        }
        if (plain) {
            name[length++] = (char)tolower((unsigned char)*c);
        }
        parted = !plain && length > 0;
    }
    name[length] = '\0';
}

static bool is_kept_as(const scene_file *file, const char *name) {
    bool found = false;
    for (size_t i = 0; i < file->desc.kept_count; i++) {
        found |= file->kept[i].field && strcmp(file->kept[i].field, name) == 0;
    }
    return found;
}

// A name that the solver has taken gets a prefix, and one that is of no use gives way to the place.
static const char *name_for(reader *in, const scene_file *file, const char *heading, size_t place) {
    char plain[SILT_NAME_MAX + 1];
    char *name = reader_allocate(in, SILT_NAME_MAX + 1, 1);
    plain_name(heading, plain);
    for (int form = 0; name && form < 2; form++) {
        snprintf(name, SILT_NAME_MAX + 1, "%s%.*s", form ? "file_" : "", SILT_NAME_MAX - 5 * form,
                 plain);
        if (silt_solver_check_new_field(file->desc.solver, name, NULL) && !is_kept_as(file, name)) {
            return name;
        }
    }
    if (name) {
        snprintf(name, SILT_NAME_MAX + 1, "column_%zu", place + 1);
    }
    return name;
}

// Floats hold whole numbers exactly only as far as 2^24.
static silt_type type_for(const column_survey *column) {
    bool exact = !column->fractional && fmax(-column->min, column->max) > 0x1p24;
    return exact && column->min >= 0 && column->max <= UINT32_MAX          ? SILT_UINT
           : exact && column->min >= INT32_MIN && column->max <= INT32_MAX ? SILT_INT
                                                                           : SILT_FLOAT;
}

static void keep_column(extras *wanted, scene_file *file, const node *at, const char *name,
                        const table_survey *table, size_t place) {
    const column_survey *column = &table->columns[place];
    name = name ? name : name_for(wanted->in, file, column->heading, place);
    bool repeated = name && is_kept_as(file, name);
    for (size_t i = 0; i < file->desc.kept_count; i++) {
        repeated |= file->kept[i].column == place;
    }
    if (repeated) {
        reader_fail(wanted->in, at, "'%.64s' is kept twice", column->heading);
    } else if (name) {
        want_field(wanted, at, name, type_for(column));
    }
    if (reader_ok(wanted->in) && file->desc.kept_count == SILT_MAX_EXTRA_FIELDS) {
        reader_fail(wanted->in, at, "a file may keep up to %d columns", SILT_MAX_EXTRA_FIELDS);
    } else if (reader_ok(wanted->in)) {
        file->kept[file->desc.kept_count++] = (kept_column){name, place};
    }
}

// By its place, its heading, or the name that it would get. Returns the count if there is none.
static size_t find_column(const table_survey *table, const char *text) {
    double place = 0;
    if (text[0] == '$' && parse_number(text + 1, &place) && place >= 1 &&
        place <= (double)table->count) {
        return (size_t)place - 1;
    }
    for (int loosely = 0; loosely < 2; loosely++) {
        for (size_t c = 0; c < table->count; c++) {
            char names[2][SILT_NAME_MAX + 1];
            plain_name(table->columns[c].heading, names[0]);
            plain_name(text, names[1]);
            if (loosely ? names[0][0] && !strcmp(names[0], names[1])
                        : !strcmp(table->columns[c].heading, text)) {
                return c;
            }
        }
    }
    return table->count;
}

// A column that is read anyway needs no keeping, unless it is to have another name.
static void keep_named(extras *wanted, scene_file *file, const node *item, const char *name,
                       const table_survey *table) {
    const char *text = "";
    read_text(wanted->in, item, &text);
    size_t place = find_column(table, text);
    if (place == table->count) {
        reader_fail(wanted->in, item, "%s has no column '%.64s'", file->desc.path, text);
    } else if (name || !table->columns[place].known) {
        keep_column(wanted, file, item, name, table, place);
    }
}

static void keep_all(extras *wanted, scene_file *file, const node *keep,
                     const table_survey *table) {
    for (size_t c = 0; c < table->count && reader_ok(wanted->in); c++) {
        const column_survey *column = &table->columns[c];
        if (!column->known && column->wanted && !column->textual) {
            keep_column(wanted, file, keep, NULL, table, c);
        }
    }
}

static void read_kept(extras *wanted, scene_file *file, const node *keep) {
    reader *in = wanted->in;
    bool all = keep->kind == NODE_SCALAR && strcasecmp(keep->text, "all") == 0;
    table_survey *table = allocate(&in->errors, 1, sizeof *table);
    import_desc desc = file->desc;
    point_cloud unread = {0};
    desc.survey = table;
    desc.warn = NULL;
    if (table && import_file(in, file->at, &desc, &unread)) {
        if (all) {
            keep_all(wanted, file, keep, table);
        } else if (keep->kind == NODE_SCALAR) {
            keep_named(wanted, file, keep, NULL, table);
        }
        for (const node *item = keep->first; item && reader_ok(in); item = item->next) {
            keep_named(wanted, file, item, keep->kind == NODE_MAP ? item->key : NULL, table);
        }
    }
    point_cloud_free(&unread);
    free(table);
}

static void add_wanted(extras *wanted, silt_registry *registry, scene_group *group) {
    silt_error cause;
    if (wanted->count > 0 && reader_ok(wanted->in)) {
        const silt_solver *made =
            silt_registry_extend(registry, group->solver, wanted->fields, wanted->count, &cause);
        if (!made) {
            reader_fail_from(wanted->in, group->at, &cause);
        }
        group->solver = made ? made : group->solver;
        group->gains_fields = true;
    }
    *wanted = (extras){.in = wanted->in, .solver = group->solver};
}

// The declared fields come first, so that columns find them by name.
void read_extra_fields(reader *in, silt_registry *registry, scene_group *group) {
    extras wanted = {.in = in, .solver = group->solver};
    read_declared(&wanted, node_find(group->at, "fields"));
    add_wanted(&wanted, registry, group);
    const node *items = node_find(group->at, "sources");
    for (const node *item = items && items->kind == NODE_LIST ? items->first : NULL;
         item && reader_ok(in); item = item->next) {
        const node *keep = is_file_source(in, item) ? file_key(group, item, "keep") : NULL;
        scene_file *file = keep && is_given(in, keep) ? reader_allocate(in, 1, sizeof *file) : NULL;
        if (file) {
            *file = (scene_file){
                .at = item, .earlier = group->files, .desc = describe_file(in, group, item)};
            file->desc.kept = file->kept;
            group->files = file;
            read_kept(&wanted, file, keep);
        }
    }
    add_wanted(&wanted, registry, group);
}
