#include "touch.h"

#include "gl/sim/accessors.h"
#include "shaders/sim/touch.glsl.h"

#include <math.h>

static const gpu_field_set motion = GPU_FIELD(GPU_FIELD_POSITION) | GPU_FIELD(GPU_FIELD_VELOCITY);

// A group's particles, or their sorted copy.
typedef struct side {
    gpu_columns *columns;
    gpu_neighbors *neighbors;
    gpu_array *contacts;
} side;

static side own_side(gpu_particles *particles) {
    return (side){&particles->columns, &particles->neighbors, &particles->workspace.contacts};
}

static side searched_side(gpu_touch *touch, gpu_particles *particles) {
    gpu_sorted_copy *copy = &touch->copy;
    return particles->layout.in_place ? (side){&copy->columns, &copy->neighbors, &copy->contacts}
                                      : own_side(particles);
}

static gpu_column_set pin_columns(const gpu_particles *particles) {
    return gpu_columns_of(&particles->layout, gpu_pin_fields(&particles->layout));
}

static void count_contacts(gpu_touch *touch, gpu_particles *particles, side own, side other) {
    gpu_services services = gpu_services_for(particles, GPU_USES_NEIGHBORS);
    gpu_column_set columns = GPU_COLUMN(0) | pin_columns(particles);
    if (!touch->count) {
        gpu_ports ports = {
            {{"silt_other_place", GPU_IN, GPU_VEC4}, {"silt_result", GPU_OUT, GPU_FLOAT}}};
        gpu_add_columns(own.columns, &ports, columns, GPU_IN);
        text shader = {0};
        gpu_declare_world(particles->globals, &shader);
        gpu_declare_services(services, &ports, &shader);
        gpu_declare_getters(particles, &shader, gpu_pin_fields(&particles->layout));
        gpu_declare_pinned(particles, &shader);
        touch->count = gpu_pass_new(particles->gpu, "touch count", &ports, &shader, &touch_glsl);
    }
    gpu_array_reserve(particles->gpu, own.contacts, GPU_FLOAT, own.columns->capacity, 0);
    gpu_array *arrays[GPU_MAX_PORTS] = {&other.columns->at[0].front, own.contacts};
    gpu_list_services(services, particles, other.neighbors,
                      gpu_list_fronts(own.columns, columns, arrays + 2));
    gpu_bind_world(particles, &other.neighbors->grid);
    gpu_pass_run(particles->gpu, touch->count, arrays, own.columns->slots, NULL);
}

static void count_all(gpu_touch *touch, gpu_particles *particles, side other) {
    count_contacts(touch, particles, own_side(particles), other);
    if (particles->layout.in_place) {
        count_contacts(touch, particles, searched_side(touch, particles), other);
    }
}

static gpu_column_set changed_columns(const gpu_particles *particles) {
    return gpu_columns_of(&particles->layout, motion) | gpu_guard_columns(&particles->columns);
}

static gpu_pass *compile_apply(gpu_particles *particles, gpu_services services, bool material) {
    gpu_ports ports = {{{"silt_contacts", GPU_IN, GPU_FLOAT},
                        {"silt_other_contacts", GPU_IN, GPU_FLOAT},
                        {"silt_other_place", GPU_IN, GPU_VEC4},
                        {"silt_other_motion", GPU_IN, GPU_VEC4}}};
    gpu_add_columns(&particles->columns, &ports, changed_columns(particles), GPU_IN);
    gpu_add_columns(&particles->columns, &ports, changed_columns(particles), GPU_OUT);
    text shader = {0};
    text_add(&shader, "#define SILT_APPLY\n#define SILT_MOVES\n%s",
             material ? "#define SILT_HAS_MATERIAL\n" : "");
    gpu_declare_world(particles->globals, &shader);
    gpu_declare_load(&particles->columns, &shader, changed_columns(particles), 0);
    gpu_declare_services(services, &ports, &shader);
    gpu_declare_setters(particles, &shader, motion);
    return gpu_pass_new(particles->gpu, "touch apply", &ports, &shader, &touch_glsl);
}

static void apply(gpu_touch *touch, gpu_particles *particles, side other, int32_t up,
                  const silt_touch_desc *desc) {
    const float material[2] = {fmaxf(desc->friction, 0), fmaxf(desc->restitution, 0)};
    bool has_material = material[0] > 0 || material[1] > 0;
    uint32_t args[4] = {(uint32_t)up};
    memcpy(args + 1, material, sizeof material);
    gpu_services services = gpu_services_for(particles, GPU_USES_NEIGHBORS | GPU_USES_COLLIDERS);
    gpu_pass **pass = &touch->apply[has_material].of[services.features];
    *pass = *pass ? *pass : compile_apply(particles, services, has_material);
    gpu_array *arrays[GPU_MAX_PORTS] = {&particles->workspace.contacts, other.contacts,
                                        &other.columns->at[0].front, &other.columns->at[1].front};
    gpu_array **next = gpu_list_fronts(&particles->columns, changed_columns(particles), arrays + 4);
    next = gpu_list_backs(particles->gpu, &particles->columns, changed_columns(particles), next);
    gpu_list_services(services, particles, other.neighbors, next);
    gpu_bind_world(particles, &other.neighbors->grid);
    gpu_pass_run(particles->gpu, *pass, arrays, particles->columns.slots, args);
}

static void copy_columns(gpu_context *gpu, gpu_columns *from, gpu_columns *to, gpu_column_set set) {
    to->count = from->count;
    to->asleep = ~set;
    to->loop_guard = from->loop_guard;
    to->capacity = from->capacity;
    to->slots = from->slots;
    to->alive = from->alive;
    for (uint32_t c = 0; c < from->count; c++) {
        to->at[c].format = from->at[c].format;
        if (set & GPU_COLUMN(c)) {
            gpu_array_reserve(gpu, &to->at[c].front, to->at[c].format, from->capacity, 0);
        }
        if ((set & GPU_COLUMN(c)) && from->slots && gpu_ok(gpu)) {
            gpu->backend->copy(gpu, &from->at[c].front, &to->at[c].front, from->slots);
        }
    }
}

void gpu_touch_sort(gpu_touch *touch, gpu_particles *particles, gpu_sort *sort) {
    gpu_sorted_copy *copy = &touch->copy;
    if (!particles->layout.in_place) {
        gpu_sort_run(sort, particles);
        return;
    }
    copy_columns(particles->gpu, &particles->columns, &copy->columns,
                 changed_columns(particles) | pin_columns(particles));
    copy->neighbors.grid = particles->neighbors.grid;
    copy->sort.table_size = 0;
    gpu_bind_world(particles, &copy->neighbors.grid);
    gpu_sort_columns(&copy->sort, &(gpu_sortable){particles->gpu, particles->globals,
                                                  &copy->columns, &copy->neighbors, NULL});
}

void gpu_touch_run(gpu_touch *a, gpu_particles *of_a, gpu_touch *b, gpu_particles *of_b,
                   const silt_touch_desc *desc) {
    if (of_a->columns.slots == 0 || of_b->columns.slots == 0) {
        return;
    }
    count_all(a, of_a, searched_side(b, of_b));
    count_all(b, of_b, searched_side(a, of_a));
    apply(a, of_a, searched_side(b, of_b), 1, desc);
    apply(b, of_b, searched_side(a, of_a), -1, desc);
    gpu_swap_columns(of_a, changed_columns(of_a));
    gpu_swap_columns(of_b, changed_columns(of_b));
}

void gpu_touch_free(gpu_context *gpu, gpu_touch *touch) {
    gpu_columns_free(gpu, &touch->copy.columns);
    gpu_array_free(gpu, &touch->copy.neighbors.cell_start);
    gpu_array_free(gpu, &touch->copy.contacts);
    gpu_sort_free(gpu, &touch->copy.sort);
    gpu_pass_delete(gpu, &touch->count);
    gpu_variants_free(gpu, &touch->apply[0]);
    gpu_variants_free(gpu, &touch->apply[1]);
}
