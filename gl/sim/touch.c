#include "touch.h"

#include "accessors.h"

#include <stdlib.h>

#include "shaders/sim/touch.glsl.h"

static const gpu_field_set motion = GPU_FIELD(GPU_FIELD_POSITION) | GPU_FIELD(GPU_FIELD_VELOCITY);

static gpu_column_set changed_columns(const gpu_particles *particles) {
    return gpu_columns_of(particles, motion) | gpu_cut_columns(particles);
}

static void count_contacts(gpu_touch *own, gpu_particles *particles, gpu_particles *other) {
    gpu_services services = gpu_services_for(particles, GPU_USES_NEIGHBORS);
    gpu_column_set columns =
        GPU_COLUMN(0) | gpu_columns_of(own->particles, gpu_pin_fields(own->particles));
    if (!own->count) {
        gpu_ports ports = {
            {{"silt_other_place", GPU_IN, GPU_VEC4}, {"silt_result", GPU_OUT, GPU_FLOAT}}};
        gpu_add_columns(particles, &ports, columns, GPU_IN);
        text shader = {0};
        gpu_declare_world(particles->world, &shader);
        gpu_declare_services(services, &ports, &shader);
        gpu_declare_getters(particles, &shader, gpu_pin_fields(particles));
        gpu_declare_pinned(particles, &shader);
        own->count = gpu_pass_new(particles->gpu, "touch count", &ports, &shader, &touch_glsl);
        text_free(&shader);
    }
    gpu_array_reserve(particles->gpu, &particles->contacts, GPU_FLOAT, particles->capacity, 0);
    gpu_array *arrays[GPU_MAX_PORTS] = {&other->columns[0].front, &particles->contacts};
    gpu_list_services(services, particles, other, gpu_list_fronts(particles, columns, arrays + 2));
    gpu_bind_world(particles, &other->grid);
    gpu_pass_run(particles->gpu, own->count, arrays, particles->slots, NULL);
}

static gpu_pass *compile_apply(gpu_particles *particles, gpu_services services) {
    gpu_ports ports = {{{"silt_contacts", GPU_IN, GPU_FLOAT},
                        {"silt_other_contacts", GPU_IN, GPU_FLOAT},
                        {"silt_other_place", GPU_IN, GPU_VEC4},
                        {"silt_other_motion", GPU_IN, GPU_VEC4}}};
    gpu_add_columns(particles, &ports, changed_columns(particles), GPU_IN);
    gpu_add_columns(particles, &ports, changed_columns(particles), GPU_OUT);
    text shader = {0};
    text_add(&shader, "#define SILT_APPLY\n#define SILT_MOVES\n");
    gpu_declare_world(particles->world, &shader);
    gpu_declare_load(particles, &shader, changed_columns(particles), 0);
    gpu_declare_services(services, &ports, &shader);
    gpu_declare_setters(particles, &shader, motion);
    gpu_pass *pass = gpu_pass_new(particles->gpu, "touch apply", &ports, &shader, &touch_glsl);
    text_free(&shader);
    return pass;
}

static void apply(gpu_touch *own, gpu_particles *other, int32_t up) {
    gpu_particles *particles = own->particles;
    gpu_services services = gpu_services_for(particles, GPU_USES_NEIGHBORS | GPU_USES_COLLIDERS);
    gpu_pass **pass = &own->apply.of[services.features];
    *pass = *pass ? *pass : compile_apply(particles, services);

    gpu_array *arrays[GPU_MAX_PORTS] = {&particles->contacts, &other->contacts,
                                        &other->columns[0].front, &other->columns[1].front};
    gpu_array **next = gpu_list_fronts(particles, changed_columns(particles), arrays + 4);
    next = gpu_list_backs(particles, changed_columns(particles), next);
    gpu_list_services(services, particles, other, next);
    gpu_bind_world(particles, &other->grid);
    gpu_pass_run(particles->gpu, *pass, arrays, particles->slots,
                 (const uint32_t[4]){(uint32_t)up});
}

// The copy has the group's layout, but holds only what a touch reads.
static void refresh_copy(gpu_touch *touch) {
    gpu_particles *from = touch->particles;
    gpu_particles *to = touch->searched;
    gpu_column_set needed = changed_columns(from) | gpu_columns_of(from, gpu_pin_fields(from));
    to->scratch = ~needed;
    to->capacity = from->capacity;
    to->slots = from->slots;
    to->alive = from->alive;
    to->grid = from->grid;
    for (uint32_t c = 0; c < from->column_count; c++) {
        gpu_column *column = &to->columns[c];
        column->format = from->columns[c].format;
        if (needed & GPU_COLUMN(c)) {
            gpu_array_reserve(from->gpu, &column->front, column->format, from->capacity, 0);
        }
        if ((needed & GPU_COLUMN(c)) && from->slots && gpu_ok(from->gpu)) {
            from->gpu->backend->copy(from->gpu, &from->columns[c].front, &column->front,
                                     from->slots);
        }
    }
    touch->copy_sort->table_size = 0;
}

void gpu_touch_sort(gpu_touch *touch, gpu_sort *sort) {
    gpu_particles *particles = touch->particles;
    if (!particles->has_links) {
        gpu_sort_run(sort);
        return;
    }
    if (touch->searched == particles) {
        gpu_particles *copy = allocate(particles->gpu->errors, 1, sizeof *copy);
        touch->copy_sort =
            copy ? allocate(particles->gpu->errors, 1, sizeof *touch->copy_sort) : NULL;
        if (!touch->copy_sort) {
            free(copy);
            return;
        }
        *copy = (gpu_particles){.gpu = particles->gpu,
                                .world = particles->world,
                                .column_count = particles->column_count,
                                .cut_column = particles->cut_column};
        gpu_sort_create(touch->copy_sort, copy);
        touch->searched = copy;
    }
    refresh_copy(touch);
    gpu_sort_run(touch->copy_sort);
}

static void count_all(gpu_touch *own, gpu_particles *other) {
    count_contacts(own, own->particles, other);
    if (own->searched != own->particles) {
        count_contacts(own, own->searched, other);
    }
}

void gpu_touch_run(gpu_touch *a, gpu_touch *b) {
    if (a->particles->slots == 0 || b->particles->slots == 0) {
        return;
    }
    count_all(a, b->searched);
    count_all(b, a->searched);
    apply(a, b->searched, 1);
    apply(b, a->searched, -1);
    gpu_swap_columns(a->particles, changed_columns(a->particles));
    gpu_swap_columns(b->particles, changed_columns(b->particles));
}

void gpu_touch_free(gpu_touch *touch) {
    if (touch->copy_sort) {
        gpu_sort_free(touch->copy_sort);
        gpu_particles_free(touch->searched);
        free(touch->copy_sort);
        free(touch->searched);
    }
    gpu_pass_delete(touch->particles->gpu, &touch->count);
    gpu_variants_free(touch->particles->gpu, &touch->apply);
}
