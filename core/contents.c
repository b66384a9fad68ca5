#include "contents.h"

batch contents_take(silt_group *group) {
    gpu_particles *particles = &group->particles;
    batch contents = batch_begin(group, particles->slots);
    gpu_column_set held = gpu_awake_columns(particles) & ~particles->expired;
    for (uint32_t f = 0; f < particles->field_count; f++) {
        if (held & GPU_COLUMN(particles->fields[f].column)) {
            batch_field(&contents, f);
        }
    }
    gpu_particles_read(particles, contents.values);
    return contents;
}

void contents_put(silt_group *group, const batch *contents, bool whole) {
    gpu_particles *particles = &group->particles;
    gpu_field_set missing = 0;
    for (uint32_t f = 0; f < particles->field_count; f++) {
        missing |= contents->values[f] ? 0 : GPU_FIELD(f);
    }
    particles->slots = particles->alive = 0;
    group->sort.table_size = 0;
    group_need(group, ~missing);
    if (contents->shown.count > 0 && group_has_room(group, contents->shown.count)) {
        gpu_particles_append(particles, contents->shown.count,
                             (const void *const *)contents->values);
    }
    particles->expired = particles->scratch & gpu_columns_of(particles, missing);
    group->state = GROUP_CHANGED;
    if (whole) {
        group_measure(group);
    }
}
