// A row of statistics per frame: the world's totals, each group's own figures, the motion of each
// measured collider and the impulse on it, and then the probes.
#include "base/error.h"
#include "base/os/thread.h"
#include "csv.h"
#include "frame_table.h"
#include "probe_columns.h"

#include <silt/io.h>
#include <stdlib.h>

#define FIRST_COLUMNS "frame,time,count,energy,"

// Its cell is empty if the group has since been given a solver without it.
typedef struct figure_column {
    size_t group;
    char name[SILT_NAME_MAX + 1];
    bool known;
    double value; // a row is gathered before any of it is written
} figure_column;

struct silt_stats_file {
    silt_world *world;
    frame_table table;
    size_t group_count;     // when the header was written
    uint32_t *collider_ids; // of the measured ones then
    size_t collider_count;
    probe_columns probes;
    size_t figure_count;
    figure_column figures[];
};

static const silt_figure *figure_of(const silt_world *world, size_t group, size_t index) {
    return silt_solver_figure(silt_group_solver(silt_world_group(world, group)), index);
}

// Each has a column for x, y and z.
static const char *const collider_vectors[] = {"", "v", "impulse_", "angular_impulse_"};

static void write_collider_names(silt_stats_file *file, text *header) {
    silt_collider *collider = NULL;
    for (size_t i = 0; (collider = silt_world_collider(file->world, i)); i++) {
        const silt_collider_desc *desc = silt_collider_get_desc(collider);
        uint32_t id = silt_collider_get_state(collider)->id;
        char number[32];
        snprintf(number, sizeof number, "collider_%u", id);
        for (size_t k = 0; desc->measured && k < 3 * SILT_COUNT(collider_vectors); k++) {
            char suffix[32];
            snprintf(suffix, sizeof suffix, ".%s%c", collider_vectors[k / 3], "xyz"[k % 3]);
            text_add(header, ",");
            csv_add_name(header, desc->name[0] ? desc->name : number, suffix);
        }
        file->collider_ids[file->collider_count] = id;
        file->collider_count += desc->measured;
    }
}

// Colliders are in order of id. One that has been removed leaves its cells empty.
static void write_colliders(const silt_stats_file *file, text *row) {
    size_t index = 0;
    for (size_t i = 0; i < file->collider_count; i++) {
        silt_collider *collider = NULL;
        while ((collider = silt_world_collider(file->world, index)) &&
               silt_collider_get_state(collider)->id < file->collider_ids[i]) {
            index++;
        }
        const silt_collider_state *state = collider ? silt_collider_get_state(collider) : NULL;
        for (size_t k = 0; k < 3 * SILT_COUNT(collider_vectors); k++) {
            text_add(row, ",");
            if (state && state->id == file->collider_ids[i]) {
                size_t axis = k % 3;
                const double values[] = {state->position[axis], state->velocity[axis],
                                         state->impulse[axis], state->angular_impulse[axis]};
                text_add(row, "%.9g", values[k / 3]);
            }
        }
    }
}

static text make_header(silt_stats_file *file) {
    text header = {0};
    text_add(&header, FIRST_COLUMNS "kinetic_energy,potential_energy,"
                                    "momentum_x,momentum_y,momentum_z,max_speed,substeps");
    for (size_t g = 0; g < file->group_count; g++) {
        const silt_figure *figure = NULL;
        for (size_t i = 0; (figure = figure_of(file->world, g, i)); i++) {
            figure_column *column = &file->figures[file->figure_count++];
            column->group = g;
            snprintf(column->name, sizeof column->name, "%s", figure->name);
            char suffix[SILT_NAME_MAX + 2];
            snprintf(suffix, sizeof suffix, ".%s", figure->name);
            text_add(&header, ",");
            csv_add_name(&header, silt_group_name(silt_world_group(file->world, g)), suffix);
        }
    }
    write_collider_names(file, &header);
    for (size_t i = 0; i < file->probes.count; i++) {
        char suffix[2 * SILT_NAME_MAX];
        snprintf(suffix, sizeof suffix, ".%s", file->probes.at[i].name);
        text_add(&header, ",");
        csv_add_name(&header, file->probes.at[i].probe, suffix);
    }
    text_add(&header, "\n");
    return header;
}

static silt_stats_file *allocate_for(silt_world *world, silt_error *error) {
    size_t groups = 0;
    size_t figures = 0;
    for (; silt_world_group(world, groups); groups++) {
        for (size_t i = 0; figure_of(world, groups, i); i++) {
            figures++;
        }
    }
    size_t colliders = 0;
    while (silt_world_collider(world, colliders)) {
        colliders++;
    }
    silt_stats_file *file = calloc(1, sizeof *file + figures * sizeof *file->figures);
    uint32_t *ids = calloc(colliders + 1, sizeof *ids);
    probe_columns probes;
    if (!probe_columns_create(&probes, world) || !file || !ids) {
        probe_columns_free(&probes);
        free(ids);
        free(file);
        silt_out_of_memory(error);
        return NULL;
    }
    *file = (silt_stats_file){
        .world = world, .group_count = groups, .collider_ids = ids, .probes = probes};
    return file;
}

silt_stats_file *silt_stats_file_create(silt_world *world, const char *path, uint32_t first_frame,
                                        silt_error *error) {
    RETURN_IF_NULL(NULL, error, world, path);
    silt_stats_file *file = allocate_for(world, error);
    if (file && !frame_table_create(&file->table, path, make_header(file), first_frame, error)) {
        silt_stats_file_destroy(file);
        return NULL;
    }
    return file;
}

silt_stats_file *silt_stats_file_open(silt_world *world, const char *path, uint32_t first_frame,
                                      uint32_t last_frame, bool replace, silt_error *error) {
    RETURN_IF_NULL(NULL, error, world, path);
    silt_stats_file *file = allocate_for(world, error);
    if (file && !frame_table_open(&file->table, path, make_header(file), first_frame, last_frame,
                                  replace, error)) {
        silt_stats_file_destroy(file);
        return NULL;
    }
    return file;
}

uint32_t silt_stats_file_last_kept(const silt_stats_file *file) {
    RETURN_IF_NULL(0, NULL, file);
    return file->table.last_kept;
}

static void sum_stats(silt_stats *total, const silt_stats *part) {
    total->count += part->count;
    total->kinetic_energy += part->kinetic_energy;
    total->potential_energy += part->potential_energy;
    for (int axis = 0; axis < 3; axis++) {
        total->momentum[axis] += part->momentum[axis];
    }
    total->max_speed = part->max_speed > total->max_speed ? part->max_speed : total->max_speed;
    total->substeps = part->substeps > total->substeps ? part->substeps : total->substeps;
}

static bool gather(silt_world *world, figure_column *column, silt_error *error) {
    const silt_figure *figure = NULL;
    for (size_t i = 0; (figure = figure_of(world, column->group, i)) &&
                       strcmp(figure->name, column->name) != 0;) {
        i++;
    }
    column->known = figure != NULL;
    return !figure ||
           silt_group_figure(silt_world_group(world, column->group), figure, &column->value, error);
}

bool silt_stats_file_add(silt_stats_file *file, uint32_t frame, silt_error *error) {
    RETURN_IF_NULL(false, error, file);
    silt_stats total = {0};
    for (size_t g = 0; g < file->group_count; g++) {
        const silt_stats *stats = silt_group_stats(silt_world_group(file->world, g), error);
        if (!stats) {
            return false;
        }
        sum_stats(&total, stats);
    }
    for (size_t i = 0; i < file->figure_count; i++) {
        if (!gather(file->world, &file->figures[i], error)) {
            return false;
        }
    }
    if (!probe_columns_read(&file->probes, file->world, error)) {
        return false;
    }

    text row = {0};
    void *locale = os_enter_c_locale();
    text_add(&row, "%u,%.9g,%u,%.9g,%.9g,%.9g,%.9g,%.9g,%.9g,%.9g,%u", frame,
             silt_world_time(file->world), total.count,
             total.kinetic_energy + total.potential_energy, total.kinetic_energy,
             total.potential_energy, total.momentum[0], total.momentum[1], total.momentum[2],
             total.max_speed, total.substeps);
    for (size_t i = 0; i < file->figure_count; i++) {
        text_add(&row, file->figures[i].known ? ",%.9g" : ",", file->figures[i].value);
    }
    write_colliders(file, &row);
    probe_columns_write(&file->probes, &row);
    text_add(&row, "\n");
    os_leave_c_locale(locale);
    bool added = row.failed ? silt_out_of_memory(error)
                            : frame_table_add(&file->table, frame, row.data, error);
    text_free(&row);
    return added;
}

bool silt_stats_file_flush(silt_stats_file *file, silt_error *error) {
    RETURN_IF_NULL(false, error, file);
    return frame_table_flush(&file->table, error);
}

void silt_stats_file_destroy(silt_stats_file *file) {
    if (file) {
        frame_table_close(&file->table);
        probe_columns_free(&file->probes);
        free(file->collider_ids);
        free(file);
    }
}

bool silt_is_stats_file(const char *path) {
    RETURN_IF_NULL(false, NULL, path);
    char start[sizeof FIRST_COLUMNS - 1];
    return os_read_part(path, 0, start, sizeof start) &&
           memcmp(start, FIRST_COLUMNS, sizeof start) == 0;
}
