// A world's surfaces as an OBJ file.
#include "export_object.h"

#include "io/surface/liquid_surface.h"

#include <stdlib.h>

static bool write_liquid(FILE *stream, const export_group *source, obj_counts *written,
                         silt_error *error) {
    const char *name = silt_group_name(source->group);
    particle_cells cells;
    silt_surface *surface = particle_cells_sort(&cells, source->snapshot, name, error)
                                ? liquid_surface_create(&cells, error)
                                : NULL;
    particle_cells_free(&cells);
    bool done = surface && export_object(stream, name, surface, written, error);
    free(surface);
    return done;
}

static bool write_elements(FILE *stream, const export_group *source, obj_counts *written,
                           silt_error *error) {
    silt_surface *surface = silt_surface_create(source->group, error);
    bool done =
        surface && export_object(stream, silt_group_name(source->group), surface, written, error);
    silt_free(surface);
    return done;
}

// Elements go first, so that their vertices have the same numbers in every frame.
bool export_obj(FILE *stream, const export_table *table, silt_error *error) {
    bool any_surface = false;
    bool written = true;
    obj_counts counts = {0};
    for (size_t g = 0; written && g < table->group_count; g++) {
        const export_group *source = &table->groups[g];
        any_surface |= export_is_liquid(source) || export_has_elements(source);
        written = !export_has_elements(source) || write_elements(stream, source, &counts, error);
    }
    for (size_t g = 0; written && g < table->group_count; g++) {
        written = (any_surface && !export_is_liquid(&table->groups[g])) ||
                  write_liquid(stream, &table->groups[g], &counts, error);
    }
    return written;
}
