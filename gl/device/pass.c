#include "pass.h"

#include "backend.h"
#include "profile.h"

#include <stdlib.h>

#include "shaders/device/append.glsl.h"

void gpu_declare_append(const gpu_context *gpu, text *shader) {
    if (gpu_computes(gpu)) {
        text_add(shader, "const uint SILT_EXTENT_GROUP = %du;\n", GPU_EXTENT_GROUP);
        gpu_include(shader, &append_glsl);
    }
}

uint32_t gpu_port_count(const gpu_ports *ports) {
    uint32_t count = 0;
    while (count < GPU_MAX_PORTS && ports->at[count].name[0]) {
        count++;
    }
    return count;
}

void gpu_add_port(gpu_ports *ports, const char *name, int number, gpu_access access,
                  gpu_format format) {
    gpu_port *port = &ports->at[gpu_port_count(ports)];
    *port = (gpu_port){.access = access, .format = format};
    if (number < 0) {
        snprintf(port->name, sizeof port->name, "%s", name);
    } else {
        snprintf(port->name, sizeof port->name, "%s%d", name, number);
    }
}

void gpu_declare_samplers(const gpu_context *gpu, text *shader, const gpu_ports *ports) {
    for (uint32_t i = 0, count = gpu_port_count(ports); i < count; i++) {
        const gpu_port *port = &ports->at[i];
        const gpu_format_info *format = &gpu_formats[port->format];
        bool layered = port->format == GPU_LAYERED && !gpu_computes(gpu);
        if (port->access == GPU_IN) {
            text_add(shader, "uniform %s%s%s %s_texture;\nSILT_%s_INPUT(%s, %s, %s_texture)\n",
                     format->integer ? "u" : "", gpu->backend->sampler, layered ? "Array" : "",
                     port->name, layered ? "LAYERED" : "FETCH", format->glsl, port->name,
                     port->name);
        }
    }
}

void gpu_assign_samplers(const gpu_context *gpu, GLuint program, const gpu_ports *ports) {
    gpu->gl.UseProgram(program);
    GLint unit = 0;
    for (uint32_t i = 0, count = gpu_port_count(ports); program && i < count; i++) {
        if (ports->at[i].access == GPU_IN) {
            char name[sizeof ports->at[i].name + 8];
            snprintf(name, sizeof name, "%s_texture", ports->at[i].name);
            gpu->gl.Uniform1i(gpu->gl.GetUniformLocation(program, name), unit++);
        }
    }
}

void gpu_bind_samplers(gpu_context *gpu, const gpu_ports *ports, gpu_array *const *arrays) {
    GLenum unit = GL_TEXTURE0;
    for (uint32_t i = 0, count = gpu_port_count(ports); i < count; i++) {
        if (ports->at[i].access == GPU_IN) {
            gpu->gl.ActiveTexture(unit++);
            gpu->backend->bind_texture(gpu, arrays[i]);
        }
    }
}

gpu_pass *gpu_pass_new_as(gpu_context *gpu, const char *name, const gpu_ports *ports, text *prefix,
                          const silt_source *source, gpu_pass_form form) {
    text body = prefix ? *prefix : (text){0};
    gpu_pass *pass = allocate(gpu->errors, 1, sizeof *pass);
    if (!pass) {
        text_free(&body);
        return NULL;
    }
    *pass = (gpu_pass){.ports = *ports, .port_count = gpu_port_count(ports), .form = form};
    snprintf(pass->name, sizeof pass->name, "%s", name);
    uint32_t having[GPU_SHARED + 1] = {0};
    for (uint32_t i = 0; i < pass->port_count; i++) {
        having[ports->at[i].access]++;
        pass->walks |= strcmp(ports->at[i].name, "silt_cell_start") == 0;
    }
    pass->shares = having[GPU_SHARED] > 0;
    uint32_t at_once = gpu_max(gpu->backend->plan(gpu, pass, having), 1);
    uint32_t fetched = 0;
    for (uint32_t i = 0; i < pass->port_count; i++) {
        fetched += pass->ports.at[i].access == GPU_IN;
    }
    if (fetched > (uint32_t)gpu->texture_units) {
        sticky_fail(gpu->errors, SILT_ERROR_LIMIT,
                    "'%s' reads %u arrays, and this device has %d texture units", name, fetched,
                    gpu->texture_units);
    }

    gpu_include(&body, source);
    if (body.failed) {
        silt_out_of_memory(sticky_slot(gpu->errors));
    }
    for (uint32_t first = 0; gpu_ok(gpu) && (first == 0 || first < having[GPU_OUT]);
         first += at_once) {
        gpu_part *part = &pass->parts[pass->part_count++];
        part->first_output = first;
        part->end_output = gpu_min(first + at_once, having[GPU_OUT]);
        part->program = gpu->backend->compile(gpu, pass, part, text_get(&body));
        if (part->program) {
            part->first_at = gpu->gl.GetUniformLocation(part->program, "silt_first");
            part->count_at = gpu->gl.GetUniformLocation(part->program, "silt_count");
            part->args_at = gpu->gl.GetUniformLocation(part->program, "silt_args");
            gpu_assign_samplers(gpu, part->program, &pass->ports);
        }
    }
    text_free(&body);
    if (!gpu_ok(gpu)) {
        gpu_pass_delete(gpu, &pass);
    }
    return pass;
}

gpu_pass *gpu_pass_new(gpu_context *gpu, const char *name, const gpu_ports *ports, text *prefix,
                       const silt_source *source) {
    return gpu_pass_new_as(gpu, name, ports, prefix, source, (gpu_pass_form){0});
}

void gpu_pass_delete(gpu_context *gpu, gpu_pass **pass) {
    if (*pass) {
        for (uint32_t i = 0; i < (*pass)->part_count; i++) {
            gpu->gl.DeleteProgram((*pass)->parts[i].program);
        }
        free(*pass);
        *pass = NULL;
    }
}

void gpu_pass_run(gpu_context *gpu, const gpu_pass *pass, gpu_array *const *arrays, uint32_t count,
                  const uint32_t *args) {
    gpu_pass_run_range(gpu, pass, arrays, 0, count, args);
}

void gpu_pass_run_range(gpu_context *gpu, const gpu_pass *pass, gpu_array *const *arrays,
                        uint32_t first, uint32_t end, const uint32_t *args) {
    if (first == end || !pass || !gpu_ok(gpu)) {
        return;
    }
    const GladGLContext *gl = &gpu->gl;
    gpu_bind_samplers(gpu, &pass->ports, arrays);
    for (uint32_t i = 0; i < pass->part_count; i++) {
        const gpu_part *part = &pass->parts[i];
        gl->UseProgram(part->program);
        gl->Uniform1i(part->first_at, (GLint)first);
        gl->Uniform1i(part->count_at, (GLint)end);
        if (args) {
            gl->Uniform4i(part->args_at, (GLint)args[0], (GLint)args[1], (GLint)args[2],
                          (GLint)args[3]);
        }
        gpu->backend->dispatch(gpu, pass, part, arrays, first, end, args);
    }
    bool sized = pass->form.range == GPU_OVER_COUNT;
    for (uint32_t i = 0; gpu->profile && sized && i < pass->port_count; i++) {
        gpu_profile_add_bytes(gpu, 4.0 * gpu_formats[pass->ports.at[i].format].words *
                                       gpu_min(end - first, arrays[i]->length));
    }
    gpu_profile_mark(gpu, pass->name);
}
