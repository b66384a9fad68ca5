#include "lines.h"

#include "gl/device/program.h"

#include "shaders/render/lines.glsl.h"

void gpu_lines_create(gpu_lines *lines, gpu_context *gpu) {
    const GladGLContext *gl = &gpu->gl;
    text stages[2] = {0};
    for (int i = 0; i < 2; i++) {
        gpu_begin_shader(gpu, &stages[i]);
        text_add(&stages[i], "#define SILT_%s\n", i ? "FRAGMENT" : "VERTEX");
        gpu_include(&stages[i], &lines_glsl);
    }
    lines->gpu = gpu;
    lines->program = gpu_link_draw(gpu, "lines", &stages[0], &stages[1]);

    gl->GenVertexArrays(1, &lines->vertex_array);
    gl->GenBuffers(1, &lines->buffer);
    gl->BindVertexArray(lines->vertex_array);
    gl->BindBuffer(GL_ARRAY_BUFFER, lines->buffer);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes offsets as pointers
    const void *color = (const void *)offsetof(gpu_line_vertex, color);
    gl->VertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(gpu_line_vertex), NULL);
    gl->VertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(gpu_line_vertex), color);
    gl->EnableVertexAttribArray(0);
    gl->EnableVertexAttribArray(1);
    gl->BindVertexArray(gpu->vertex_array);
}

void gpu_lines_free(gpu_lines *lines) {
    const GladGLContext *gl = &lines->gpu->gl;
    gl->DeleteBuffers(1, &lines->buffer);
    gl->DeleteVertexArrays(1, &lines->vertex_array);
    gl->DeleteProgram(lines->program);
}

void gpu_lines_add(gpu_lines *lines, bool filled, const float point[3], uint32_t color) {
    if (lines->count == GPU_LINE_VERTICES || filled != lines->filled) {
        gpu_lines_flush(lines);
    }
    lines->filled = filled;
    gpu_line_vertex *vertex = &lines->waiting[lines->count++];
    for (int row = 0; row < 3; row++) {
        vertex->seen[row] = lines->camera.to_eye[3][row];
        for (int axis = 0; axis < 3; axis++) {
            vertex->seen[row] += lines->camera.to_eye[axis][row] * point[axis];
        }
    }
    for (int channel = 0; channel < 4; channel++) {
        vertex->color[channel] = (uint8_t)(color >> (24 - 8 * channel));
    }
}

void gpu_lines_flush(gpu_lines *lines) {
    const GladGLContext *gl = &lines->gpu->gl;
    const gpu_camera *camera = &lines->camera;
    uint32_t count = lines->count;
    lines->count = 0;
    if (count == 0 || !gpu_ok(lines->gpu)) {
        return;
    }
    gl->BindFramebuffer(GL_FRAMEBUFFER, lines->framebuffer);
    gl->Viewport(0, 0, (GLsizei)camera->width, (GLsizei)camera->height);
    gl->UseProgram(lines->program);
    gl->Uniform4f(gl->GetUniformLocation(lines->program, "lens"), 2 * camera->focal / camera->width,
                  2 * camera->focal / camera->height, 1e-3F * camera->distance,
                  camera->orthographic ? 1 : 0);
    gl->BindVertexArray(lines->vertex_array);
    gl->BindBuffer(GL_ARRAY_BUFFER, lines->buffer);
    gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof *lines->waiting), lines->waiting,
                   GL_STREAM_DRAW);
    gl->BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    gl->Enable(GL_BLEND);
    gl->DrawArrays(lines->filled ? GL_TRIANGLES : GL_LINES, 0, (GLsizei)count);
    gl->Disable(GL_BLEND);
    gl->BindVertexArray(lines->gpu->vertex_array);
}
