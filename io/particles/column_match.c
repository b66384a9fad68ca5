#include "column_match.h"

#include "units.h"

#include "base/os/system.h"

#include <stdlib.h>
#include <strings.h>

// From 1, for "$1"; otherwise 0.
static size_t place_of(const char *name) {
    bool is_place = name[0] == '$' && name[1] >= '1' && name[1] <= '9';
    return is_place ? strtoul(name + 1, NULL, 10) : 0;
}

bool chooses_by_place(const import_desc *desc) {
    bool found = false;
    for (size_t i = 0; i < desc->choice_count; i++) {
        found |= place_of(desc->choices[i].column) > 0;
    }
    return found;
}

static int find_heading(const import_table *table, const char *name) {
    for (size_t c = 0; c < table->column_count; c++) {
        if (strcasecmp(table->headings[c], name) == 0) {
            return (int)c;
        }
    }
    return -1;
}

// Whether the headings have silt's own x and y.
static bool table_is_plain(const import_table *table) {
    return find_heading(table, "x") >= 0 && find_heading(table, "y") >= 0;
}

// How well a choice names a column: 3 to the letter, 2 but for letter case, 1 but for a unit that
// only one of them has, and 0 not at all.
static int likeness(const import_table *table, size_t c, const column_choice *choice) {
    const char *text = table->headings[c];
    if (place_of(choice->column) == c + 1 || strcmp(text, choice->column) == 0) {
        return 3;
    }
    if (strcasecmp(text, choice->column) == 0) {
        return 2;
    }
    const silt_solver *solver = table->desc->solver;
    int quantity = quantity_named(solver, choice->quantity);
    return !strcasecmp(heading_split(solver, text, quantity).name, choice->column) ||
           !strcasecmp(heading_split(solver, choice->column, quantity).name, text);
}

bool table_has_position(const import_table *table) {
    const import_desc *desc = table->desc;
    bool x = false;
    bool y = false;
    for (size_t c = 0; c < table->column_count; c++) {
        int quantity = heading_quantity(desc->solver, table->headings, table->column_count, c);
        x |= quantity == QUANTITY_X;
        y |= quantity == QUANTITY_Y;
        for (size_t i = 0; i < desc->choice_count; i++) {
            if (!place_of(desc->choices[i].column) && likeness(table, c, &desc->choices[i])) {
                return true;
            }
        }
    }
    return x && y;
}

const char *table_advice(const import_table *table, const char *quantity, char advice[1024]) {
    enum { SHOWN = 16 };
    char *end = stpcpy(advice, "its columns are ");
    for (size_t c = 0; c < table->column_count && c < SHOWN; c++) {
        end += sprintf(end, "%s'%.40s'", c ? ", " : "", table->headings[c]);
    }
    end = stpcpy(end, table->column_count > SHOWN ? " and more" : "");
    end = stpcpy(end, ". Choose among them with the source's `columns: {");
    if (quantity) {
        sprintf(end, "%s: NAME}`", quantity);
    } else {
        sprintf(end, "x: NAME, y: NAME%s}`", table->desc->dimensions == 3 ? ", z: NAME" : "");
    }
    return advice;
}

// `spelled` is the heading, or a choice that has a unit.
static bool assign(import_table *table, size_t c, int quantity, const char *spelled) {
    const silt_solver *solver = table->desc->solver;
    import_column *column = &table->columns[c];
    column->quantity = quantity;
    column->scalar = quantity_scalar(solver, quantity);
    heading parts = heading_split(solver, spelled, quantity);
    const char *own = column->scalar ? column->scalar->field->unit : NULL;
    column->factor = 1;
    column->has_unit = parts.unit[0] != '\0';
    if (column->has_unit && !unit_factor(parts.unit, own, &column->factor)) {
        return table_fail(table,
                          "the column '%s' is in '%s', which cannot be converted to %s; the "
                          "source's `columns: {%s: $%zu (UNIT)}` gives it another unit",
                          table->headings[c], parts.unit, own && *own ? own : "a pure number",
                          quantity_name(solver, (size_t)quantity), c + 1);
    }
    const char *suffix = strrchr(spelled, '_');
    return column->has_unit || !suffix || strcmp(suffix, "_in") != 0 ||
           !unit_factor("in", own, &(double){0}) ||
           table_fail(table, "'%s' may be in inches; choose it as '%s (in)' or '%s (m)'", spelled,
                      spelled, spelled);
}

static int target_of(int quantity) {
    return quantity == QUANTITY_DIAMETER ? QUANTITY_RADIUS : quantity;
}

static bool apply_choice(import_table *table, const column_choice *choice, int *owners) {
    const silt_solver *solver = table->desc->solver;
    int quantity = quantity_named(solver, choice->quantity);
    int best = 0;
    size_t found = 0;
    size_t ties = 0;
    for (size_t c = 0; c < table->column_count; c++) {
        int score = likeness(table, c, choice);
        ties = score > best ? 1 : ties + (score == best);
        found = score > best ? c : found;
        best = score > best ? score : best;
    }
    char advice[1024];
    if (!best || ties > 1) {
        return table_fail(table, "there is %s column '%.64s'; %s", best ? "more than one" : "no",
                          choice->column, table_advice(table, choice->quantity, advice));
    }
    if (table->columns[found].chosen || owners[target_of(quantity)] >= 0) {
        return table_fail(table, "`columns` chooses %s twice",
                          table->columns[found].chosen ? choice->column : "the radius");
    }
    table->columns[found].chosen = true;
    owners[target_of(quantity)] = (int)found;
    bool has_unit = heading_split(solver, choice->column, quantity).unit[0] != '\0';
    return assign(table, found, quantity, has_unit ? choice->column : table->headings[found]);
}

static bool is_left_out(const import_desc *desc, int quantity) {
    bool found = false;
    for (const column_choice *c = desc->choices; c && c < desc->choices + desc->choice_count; c++) {
        found |=
            !strcasecmp(c->column, "none") && quantity_named(desc->solver, c->quantity) == quantity;
    }
    return found;
}

// A scalar's own name, or `group`.
static bool is_own_name(const import_table *table, size_t c) {
    int quantity = quantity_named(table->desc->solver, table->headings[c]);
    return quantity == QUANTITY_GROUP || quantity >= QUANTITY_SCALARS;
}

// Two spellings of one quantity are refused, unless the file has silt's own x and y. Then it is
// whole without them, and neither is read.
static bool match_spellings(import_table *table, const int *meanings, int *owners, bool own_names) {
    bool plain = table_is_plain(table);
    for (size_t c = 0; c < table->column_count; c++) {
        int target = target_of(meanings[c]);
        if (target == QUANTITY_NONE || is_own_name(table, c) != own_names) {
            continue;
        }
        int rival = owners[target];
        for (size_t other = table->column_count; owners[target] < 0 && other-- > 0;) {
            if (other != c && target_of(meanings[other]) == target &&
                is_own_name(table, other) == own_names) {
                rival = (int)other;
            }
        }
        if (rival < 0) {
            owners[target] = (int)c;
            if (!assign(table, c, meanings[c], table->headings[c])) {
                return false;
            }
        } else if (owners[target] >= 0 || (plain && !own_names)) {
            table->columns[c].rival = rival;
        } else if (own_names) {
            return table_fail(table, "there are two columns '%s'", table->headings[rival]);
        } else {
            const char *name = quantity_name(table->desc->solver, (size_t)meanings[c]);
            return table_fail(table,
                              "'%s' and '%s' stand for the same; choose one with the source's "
                              "`columns: {%s: '%s'}`",
                              table->headings[c], table->headings[rival], name, table->headings[c]);
        }
    }
    return true;
}

static bool check_required(const import_table *table, const int *owners) {
    char advice[1024];
    if (owners[QUANTITY_X] < 0 || owners[QUANTITY_Y] < 0) {
        return table_fail(table, "there is no column %c; %s", owners[QUANTITY_X] < 0 ? 'x' : 'y',
                          table_advice(table, NULL, advice));
    }
    if (table->desc->dimensions == 3 && owners[QUANTITY_Z] < 0) {
        return table_fail(table, "the scene is 3D, but there is no column z; %s",
                          table_advice(table, "z", advice));
    }
    return !table->desc->group || table->group_column >= 0 ||
           table_fail(table, "the source names a group, but there is no column 'group'");
}

// Beside "x (mm)", a plain "y" or "radius" could be in millimetres or in metres.
static bool check_unit_is_shared(const import_table *table, size_t stated) {
    const import_column *first = &table->columns[stated];
    bool is_position = first->quantity >= QUANTITY_X && first->quantity <= QUANTITY_Z;
    for (size_t c = 0; c < table->column_count; c++) {
        const import_column *other = &table->columns[c];
        int target = target_of(other->quantity);
        if (other->scalar && !other->has_unit &&
            (other->scalar->field == first->scalar->field ||
             (is_position && target > QUANTITY_Z && target <= QUANTITY_RADIUS))) {
            return table_fail(table,
                              "'%s' has no unit, though '%s' is not in SI; give it one with the "
                              "source's `columns: {%s: $%zu (UNIT)}`",
                              table->headings[c], table->headings[stated],
                              quantity_name(table->desc->solver, (size_t)other->quantity), c + 1);
        }
    }
    return true;
}

static bool check_units(const import_table *table) {
    for (size_t c = 0; c < table->column_count; c++) {
        if (table->columns[c].scalar && table->columns[c].factor != 1 &&
            !check_unit_is_shared(table, c)) {
            return false;
        }
    }
    return true;
}

void table_warn_of_unit(const import_table *table, const char *notes, const char *end) {
    char unit[UNIT_NAME_MAX];
    for (size_t c = 0; c < table->column_count; c++) {
        if (table->columns[c].quantity == QUANTITY_X && !table->columns[c].has_unit &&
            unit_mentioned(notes, end, unit)) {
            table_warn(table,
                       "it mentions '%s', but its positions have no unit and are read as metres; "
                       "the source's `columns: {x: $%zu (%s), ...}` converts them",
                       unit, c + 1, unit);
        }
    }
}

bool table_match_columns(import_table *table) {
    const import_desc *desc = table->desc;
    int owners[MAX_QUANTITIES]; // the column of each
    int meanings[IMPORT_MAX_COLUMNS];
    memset(owners, -1, sizeof owners);
    memset(meanings, -1, sizeof meanings);
    for (size_t c = 0; c < table->column_count; c++) {
        table->columns[c] = (import_column){.quantity = QUANTITY_NONE, .rival = -1};
    }
    for (size_t i = 0; i < desc->kept_count; i++) {
        int quantity = quantity_named(desc->solver, desc->kept[i].field);
        if (quantity < 0 || desc->kept[i].column >= table->column_count) {
            return table_fail(table, "one column cannot be kept as '%s'", desc->kept[i].field);
        }
        owners[quantity] = (int)desc->kept[i].column;
        table->columns[owners[quantity]] =
            (import_column){.quantity = quantity,
                            .scalar = quantity_scalar(desc->solver, quantity),
                            .factor = 1,
                            .chosen = true,
                            .rival = -1};
    }
    for (size_t i = 0; i < desc->choice_count; i++) {
        if (strcasecmp(desc->choices[i].column, "none") != 0 &&
            !apply_choice(table, &desc->choices[i], owners)) {
            return false;
        }
    }
    for (size_t c = 0; c < table->column_count; c++) {
        int quantity = heading_quantity(desc->solver, table->headings, table->column_count, c);
        if (!table->columns[c].chosen) {
            table->columns[c].quiet =
                is_left_out(desc, quantity) || is_left_out(desc, target_of(quantity));
            meanings[c] = table->columns[c].quiet ? QUANTITY_NONE : quantity;
        }
    }
    if (!match_spellings(table, meanings, owners, true) ||
        !match_spellings(table, meanings, owners, false)) {
        return false;
    }
    table->group_column = owners[QUANTITY_GROUP];
    int field = quantity_named(desc->solver, "group"); // which a solver may have too
    if (table->group_column < 0 && field != QUANTITY_GROUP) {
        table->group_column = owners[field];
    }
    return check_required(table, owners) && check_units(table);
}
