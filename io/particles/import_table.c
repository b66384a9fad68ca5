#include "import_table.h"

#include "base/allocate.h"

#include <float.h>
#include <math.h>
#include <stdarg.h>

bool table_fail(const import_table *table, const char *format, ...) {
    char message[1536];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return table->row
               ? silt_fail(table->error, SILT_ERROR_INPUT, "%s%s%zu: %s", table->desc->path,
                           table->row_prefix, table->row, message)
               : silt_fail(table->error, SILT_ERROR_INPUT, "%s: %s", table->desc->path, message);
}

void table_warn(const import_table *table, const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (table->desc->warn) {
        silt_error note;
        silt_fail(&note, SILT_OK, "%s: %s", table->desc->path, message);
        table->desc->warn(table->desc->user, note.message);
    }
}

bool table_count_row(import_table *table) {
    return ++table->particles->count <= table->desc->max_particles ||
           table_fail(table, "past the limit of the scene's particles, which leaves room for %u",
                      table->desc->max_particles);
}

static bool is_channel(const import_column *column) {
    return column->quantity >= QUANTITY_RED && column->quantity <= QUANTITY_BLUE;
}

static void warn_ignored(const import_table *table, size_t c) {
    const import_column *column = &table->columns[c];
    if (column->rival >= 0) {
        table_warn(table,
                   "'%.64s' is ignored, as '%.64s' stands for the same; the source's `columns` can "
                   "choose between them",
                   table->headings[c], table->headings[column->rival]);
    } else {
        table_warn(table,
                   "the %s solver has no '%.64s', so that column is ignored; the source's "
                   "`columns` can say what it is, or `keep` keep it if it is all numbers",
                   silt_solver_name(table->desc->solver), table->headings[c]);
    }
}

// Red, green and blue go to the solver's colour, unless a column has that field's own name.
static bool begin_colors(import_table *table) {
    const silt_field *field = color_field_of(table->desc->solver);
    import_column *channels[3] = {0};
    bool given = false;
    bool wanted = false;
    for (import_column *column = table->columns; column < table->columns + table->column_count;
         column++) {
        given |= column->scalar && column->scalar->field == field;
        if (is_channel(column) && column->filled) {
            channels[column->quantity - QUANTITY_RED] = column;
            wanted |= !column->quiet;
        }
    }
    if (field && wanted && !given && channels[0] && channels[1] && channels[2]) {
        table->channels = allocate_or_fail(table->particles->count, 3 * sizeof(word), table->error);
        for (int k = 0; k < 3; k++) {
            channels[k]->values = table->channels;
        }
        return table->channels != NULL;
    }
    if (wanted && !field) {
        table_warn(table,
                   "its colours are ignored, as the %s solver keeps no colour for each particle; "
                   "the group's `style` colours them",
                   silt_solver_name(table->desc->solver));
    } else if (wanted && given) {
        table_warn(table, "its red, green and blue are ignored, as it also gives '%s'",
                   field->name);
    } else if (wanted) {
        table_warn(table, "its colours are ignored, as it lacks one of red, green and blue");
    }
    return true;
}

static void begin_survey(import_table *table, table_survey *survey) {
    static word unused;
    survey->count = table->column_count;
    for (size_t c = 0; c < table->column_count; c++) {
        import_column *column = &table->columns[c];
        column_survey *found = &survey->columns[c];
        snprintf(found->heading, sizeof found->heading, "%s", table->headings[c]);
        found->known = column->quantity != QUANTITY_NONE || (int)c == table->group_column;
        found->wanted = column->filled && !column->quiet;
        column->values = found->textual ? NULL : &unused;
    }
}

bool table_rejects(import_table *table, size_t column) {
    if (table->desc->survey) {
        table->desc->survey->columns[column].textual = true;
        table->columns[column].values = NULL;
    }
    return !table->desc->survey;
}

static void survey_number(column_survey *found, double number) {
    found->textual |= !(fabs(number) <= FLT_MAX);
    found->fractional |= number != floor(number);
    found->min = fmin(found->min, number);
    found->max = fmax(found->max, number);
}

bool table_begin(import_table *table) {
    if (table->desc->survey) {
        begin_survey(table, table->desc->survey);
        return true;
    }
    for (size_t c = 0; c < table->column_count; c++) {
        import_column *column = &table->columns[c];
        bool required = column->quantity >= QUANTITY_X && column->quantity <= QUANTITY_Z;
        if (column->scalar && (column->filled || required)) {
            const silt_field *field = column->scalar->field;
            column->values =
                point_cloud_field(table->particles, field->name, words_of(field), table->error);
            if (!column->values) {
                return false;
            }
        } else if (column->quantity == QUANTITY_NONE && column->filled && !column->quiet &&
                   (int)c != table->group_column) {
            warn_ignored(table, c);
        }
    }
    return begin_colors(table);
}

bool table_store(import_table *table, size_t column, size_t particle, double number) {
    if (table->desc->survey) {
        survey_number(&table->desc->survey->columns[column], number);
        return true;
    }
    const import_column *from = &table->columns[column];
    const silt_scalar *scalar = from->scalar;
    const char *name = table->headings[column];
    double converted = number * from->factor / (from->quantity == QUANTITY_DIAMETER ? 2 : 1);
    if (!(fabs(converted) < 0x1.ffffffp127)) {
        return table_fail(table, "%s: expected a finite number, not '%.10g'", name, number);
    }
    if (!scalar) {
        from->values[3 * particle + (size_t)(from->quantity - QUANTITY_RED)].real = (float)number;
        return true;
    }
    word *value = &from->values[particle * words_of(scalar->field) + (size_t)scalar->component];
    if (!word_from_number(scalar->field->type, converted, value)) {
        return table_fail(table, "%s: expected a 32-bit whole number%s, not '%.15g'", name,
                          scalar->field->type == SILT_UINT ? " from 0" : "", number);
    }
    bool positive = from->quantity == QUANTITY_RADIUS || from->quantity == QUANTITY_DIAMETER ||
                    from->quantity == QUANTITY_MASS;
    if (positive && converted < FLT_MIN) {
        return table_fail(table, "%s: expected a positive number, not '%.10g'", name, number);
    }
    return scalar->component < table->desc->dimensions || number == 0 ||
           table_fail(table, "%s is %.10g, but the scene is 2D", name, number);
}

// Where the file does not say what white is, it is 1, or 255 if any channel is above that.
bool table_finish(import_table *table) {
    if (!table->channels) {
        return true;
    }
    size_t count = table->particles->count;
    float most = 0;
    for (size_t i = 0; i < 3 * count; i++) {
        most = fmaxf(most, table->channels[i].real);
    }
    float white[3] = {0};
    for (import_column *column = table->columns; column < table->columns + table->column_count;
         column++) {
        if (column->values == table->channels) {
            white[column->quantity - QUANTITY_RED] = column->white > 0 ? column->white
                                                     : most > 1        ? 255
                                                                       : 1;
        }
    }
    word *colors = point_cloud_field(table->particles, color_field_of(table->desc->solver)->name, 1,
                                     table->error);
    table->row = 0;
    for (size_t i = 0; colors && i < 3 * count; i++) {
        float level = table->channels[i].real;
        if (level < 0 || level > white[i % 3] || (white[i % 3] > 1 && level != floorf(level))) {
            return table_fail(table,
                              "colours must be all from 0 to 1, or all whole numbers to 255, but "
                              "they reach %g and particle %zu has %g; `columns: {red: none, green: "
                              "none, blue: none}` leaves them out",
                              most, i / 3 + 1, level);
        }
        colors[i / 3].bits =
            (i % 3 ? colors[i / 3].bits : 1) << 8 | (uint32_t)roundf(255 * level / white[i % 3]);
    }
    return colors != NULL;
}
