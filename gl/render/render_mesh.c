#include "render_mesh.h"

#include "gl/device/backend.h"
#include "gl/sim/accessors.h"

#include "shaders/render/anchors.glsl.h"
#include "shaders/render/render_mesh.glsl.h"

static const char *const set_ports[] = {[2] = "silt_edges", "silt_triangles", "silt_tetrahedra"};

void gpu_add_bound_port(gpu_bound_ports *to, const char *name, gpu_access access, gpu_format format,
                        gpu_array *array) {
    to->arrays[gpu_port_count(&to->ports)] = array;
    gpu_add_port(&to->ports, name, -1, access, format);
}

gpu_bound_ports gpu_bind_columns(gpu_particles *particles, gpu_field_set fields) {
    gpu_column_set columns = gpu_columns_of(&particles->layout, fields);
    gpu_bound_ports inputs = {0};
    gpu_add_columns(&particles->columns, &inputs.ports, columns, GPU_IN);
    gpu_list_fronts(&particles->columns, columns, inputs.arrays);
    return inputs;
}

static void upload(gpu_context *gpu, gpu_array *array, gpu_format format, uint32_t count,
                   const void *elements) {
    gpu_array_resize(gpu, array, format, count, 0);
    if (count > 0 && gpu_ok(gpu)) {
        gpu->backend->upload(gpu, array, 0, count, elements);
    }
}

void gpu_render_mesh_upload(gpu_context *gpu, gpu_render_mesh *mesh,
                            const gpu_mesh_topology *topology) {
    const gpu_mesh_counts *counts = &topology->counts;
    mesh->counts = (gpu_mesh_counts){0};
    mesh->has_uvs = mesh->tiles = false;
    if (counts->faces == 0 || !gpu_ok(gpu)) {
        return;
    }
    for (size_t at = 0; at < 6 * (size_t)counts->outer; at++) {
        float value = topology->uvs[at / 6][at / 2 % 3][at % 2];
        mesh->has_uvs |= value != 0;
        mesh->tiles |= value < -1e-3F || value > 1.001F;
    }
    upload(gpu, &mesh->vertices, GPU_UVEC4, counts->vertices, topology->vertices);
    upload(gpu, &mesh->faces, GPU_UVEC4, counts->faces, topology->faces);
    upload(gpu, &mesh->beyond, GPU_UINT, counts->triangles - counts->outer, topology->beyond);
    upload(gpu, &mesh->uvs, GPU_VEC2, mesh->has_uvs ? 3 * counts->triangles : 0, topology->uvs);
    upload(gpu, &mesh->incidence, GPU_UINT, gpu_incidence_length(counts), topology->incidence);
    mesh->counts = gpu_ok(gpu) ? *counts : mesh->counts;
}

static gpu_field_set anchor_fields(const gpu_set_desc *set) {
    return GPU_FIELD(GPU_CORNERS_FIELD) | gpu_hiding_fields(set);
}

void gpu_add_anchor_ports(gpu_bound_ports *to, gpu_particles *particles) {
    for (uint32_t corners = 2; corners <= 4; corners++) {
        gpu_set *set = gpu_drawn_elements(&particles->sets, corners);
        if (set) {
            gpu_column_set columns = gpu_columns_of(&set->layout, anchor_fields(set->desc));
            gpu_list_fronts(set->levels, columns, &to->arrays[gpu_port_count(&to->ports)]);
            gpu_add_columns_as(set->levels, &to->ports, columns, GPU_IN, set_ports[corners]);
        }
    }
}

void gpu_declare_anchors(const gpu_particles *particles, text *shader) {
    for (uint32_t corners = 2; corners <= 4; corners++) {
        const gpu_set *set = gpu_drawn_elements(&particles->sets, corners);
        if (!set) {
            continue;
        }
        gpu_declare_field_getters(&set->layout, set->levels, shader, anchor_fields(set->desc),
                                  set_ports[corners], "get_");
        text_add(shader, "#define SILT_CORNERS_%u get_%s\n#define SILT_HIDES_%u(J) (false", corners,
                 set->desc->corners_name, corners);
        for (uint32_t f = 0; f < set->desc->field_count; f++) {
            if (gpu_hiding_fields(set->desc) & GPU_FIELD(f)) {
                text_add(shader, " || get_%s(J) != 0", set->desc->fields[f].name);
            }
        }
        text_add(shader, ")\n");
    }
    gpu_include(shader, &anchors_glsl);
}

// `inputs` has what the pass needs beside the particles' first column.
static void run(gpu_render_mesh *mesh, gpu_particles *particles, gpu_mesh_pass pass,
                gpu_bound_ports *inputs, uint32_t count) {
    static const char *const names[] = {"PLACES", "SHOWN", "NORMALS", "LOOSE"};
    gpu_context *gpu = particles->gpu;
    gpu_format format = pass == GPU_MESH_SHOWN ? GPU_UVEC4 : GPU_VEC4;
    gpu_add_bound_port(inputs, "silt_column0", GPU_IN, GPU_VEC4, &particles->columns.at[0].front);
    gpu_add_bound_port(inputs, "silt_result", GPU_OUT, format, &mesh->results[pass]);
    if (!mesh->passes[pass]) {
        text shader = {0};
        text_add(&shader, "#define SILT_MESH_%s\n", names[pass]);
        gpu_declare_world(particles->globals, &shader);
        gpu_declare_getters(particles, &shader,
                            GPU_FIELD(GPU_FIELD_POSITION) | GPU_FIELD(GPU_FIELD_RADIUS));
        if (pass <= GPU_MESH_SHOWN) {
            gpu_declare_anchors(particles, &shader);
        }
        mesh->passes[pass] =
            gpu_pass_new(gpu, "place elements", &inputs->ports, &shader, &render_mesh_glsl);
    }
    gpu_array_reserve(gpu, &mesh->results[pass], format,
                      pass == GPU_MESH_LOOSE ? particles->columns.capacity : count, 0);
    gpu_bind_world(particles, &particles->neighbors.grid);
    gpu_pass_run(
        gpu, mesh->passes[pass], inputs->arrays, count,
        (const uint32_t[4]){mesh->counts.outer, mesh->counts.triangles, mesh->counts.slots});
}

void gpu_render_mesh_deform(gpu_render_mesh *mesh, gpu_particles *particles) {
    gpu_array *places = &mesh->results[GPU_MESH_PLACES];
    gpu_bound_ports inputs = {0};
    gpu_add_anchor_ports(&inputs, particles);
    gpu_add_bound_port(&inputs, "silt_vertices", GPU_IN, GPU_UVEC4, &mesh->vertices);
    run(mesh, particles, GPU_MESH_PLACES, &inputs, mesh->counts.vertices);

    inputs = (gpu_bound_ports){0};
    gpu_add_anchor_ports(&inputs, particles);
    gpu_add_bound_port(&inputs, "silt_faces", GPU_IN, GPU_UVEC4, &mesh->faces);
    gpu_add_bound_port(&inputs, "silt_beyond", GPU_IN, GPU_UINT, &mesh->beyond);
    gpu_add_bound_port(&inputs, "silt_places", GPU_IN, GPU_VEC4, places);
    run(mesh, particles, GPU_MESH_SHOWN, &inputs, mesh->counts.faces);

    if (particles->globals->domain.dimensions == 3) {
        inputs = (gpu_bound_ports){0};
        gpu_add_bound_port(&inputs, "silt_incidence", GPU_IN, GPU_UINT, &mesh->incidence);
        gpu_add_bound_port(&inputs, "silt_shown", GPU_IN, GPU_UVEC4,
                           &mesh->results[GPU_MESH_SHOWN]);
        gpu_add_bound_port(&inputs, "silt_places", GPU_IN, GPU_VEC4, places);
        run(mesh, particles, GPU_MESH_NORMALS, &inputs, mesh->counts.vertices);
    }
}

gpu_array *gpu_render_mesh_find_loose(gpu_render_mesh *mesh, gpu_particles *particles) {
    gpu_bound_ports inputs = {0};
    gpu_add_bound_port(&inputs, "silt_vertices", GPU_IN, GPU_UVEC4, &mesh->vertices);
    run(mesh, particles, GPU_MESH_LOOSE, &inputs, particles->columns.slots);
    return &mesh->results[GPU_MESH_LOOSE];
}

void gpu_render_mesh_free(gpu_context *gpu, gpu_render_mesh *mesh) {
    gpu_array *arrays[] = {&mesh->vertices, &mesh->faces, &mesh->beyond, &mesh->uvs,
                           &mesh->incidence};
    for (size_t i = 0; i < SILT_COUNT(arrays); i++) {
        gpu_array_free(gpu, arrays[i]);
    }
    gpu_arrays_free(gpu, mesh->results, GPU_MESH_PASSES);
    for (size_t pass = 0; pass < GPU_MESH_PASSES; pass++) {
        gpu_pass_delete(gpu, &mesh->passes[pass]);
    }
}
