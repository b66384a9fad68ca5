#include "offscreen.h"

#include "gl/device/backend.h"

#include <string.h>

#include "shaders/render/pack_rows.glsl.h"

static size_t picture_bytes(const gpu_canvas *canvas) {
    return (size_t)canvas->width * (size_t)canvas->height * 4;
}

void gpu_canvas_create(gpu_context *gpu, gpu_canvas *canvas, int width, int height) {
    const GladGLContext *gl = &gpu->gl;
    *canvas = (gpu_canvas){.width = width, .height = height};
    GLint largest = 0;
    gl->GetIntegerv(GL_MAX_TEXTURE_SIZE, &largest);
    if (width < 1 || height < 1 || width > largest || height > largest) {
        sticky_fail(gpu->errors, SILT_ERROR_LIMIT,
                    "cannot draw %d x %d pixels: on this device each side must be 1 to %d", width,
                    height, largest);
        return;
    }
    gl->GenTextures(1, &canvas->output.texture);
    gl->BindTexture(GL_TEXTURE_2D, canvas->output.texture);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    gl->GenFramebuffers(1, &canvas->output.framebuffer);
    gl->BindFramebuffer(GL_FRAMEBUFFER, canvas->output.framebuffer);
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                             canvas->output.texture, 0);
    gl->GenBuffers(SILT_CANVAS_DEPTH, canvas->queue);
    for (int i = 0; i < SILT_CANVAS_DEPTH; i++) {
        gl->BindBuffer(GL_PIXEL_PACK_BUFFER, canvas->queue[i]);
        gl->BufferData(GL_PIXEL_PACK_BUFFER, (GLsizeiptr)picture_bytes(canvas), NULL,
                       GL_STREAM_READ);
    }
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    if (gpu_poll(gpu) && gl->CheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        sticky_fail(gpu->errors, SILT_ERROR_DEVICE, "the driver refused a %d x %d framebuffer",
                    width, height);
    }
    // glReadPixels is as slow as the rasteriser.
    if (gpu_computes_pixels(gpu) && picture_bytes(canvas) / 4 <= gpu->max_length) {
        canvas->pack =
            gpu_pass_new(gpu, "read picture", &(gpu_ports){{{"bytes", GPU_OUT, GPU_UINT}}}, NULL,
                         &pack_rows_glsl);
        gpu_array_reserve(gpu, &canvas->rows, GPU_UINT, (uint32_t)(picture_bytes(canvas) / 4), 0);
    }
}

void gpu_canvas_free(gpu_context *gpu, gpu_canvas *canvas) {
    gpu->gl.DeleteBuffers(SILT_CANVAS_DEPTH, canvas->queue);
    gpu->gl.DeleteFramebuffers(1, &canvas->output.framebuffer);
    gpu->gl.DeleteTextures(1, &canvas->output.texture);
    gpu_pass_delete(gpu, &canvas->pack);
    gpu_array_free(gpu, &canvas->rows);
}

bool gpu_canvas_can_draw(const gpu_canvas *canvas, bool same_device, const silt_view *view,
                         silt_error *error) {
    if (!same_device || view->width != canvas->width || view->height != canvas->height) {
        return silt_fail(error, SILT_ERROR_INPUT,
                         "a canvas draws worlds of its own device, in views of its own size");
    }
    return canvas->queued - canvas->taken < SILT_CANVAS_DEPTH ||
           silt_fail(error, SILT_ERROR_INPUT, "the canvas is full; take a picture first");
}

void gpu_canvas_queue(gpu_context *gpu, gpu_canvas *canvas) {
    const GladGLContext *gl = &gpu->gl;
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, canvas->queue[canvas->queued++ % SILT_CANVAS_DEPTH]);
    if (canvas->pack) {
        uint32_t pixels = (uint32_t)(picture_bytes(canvas) / 4);
        gl->ActiveTexture(GL_TEXTURE0);
        gl->BindTexture(GL_TEXTURE_2D, canvas->output.texture);
        gpu_pass_run(gpu, canvas->pack, (gpu_array *[]){&canvas->rows}, pixels, NULL);
        gpu->backend->share(gpu, &canvas->rows);
        gl->BindBuffer(GL_COPY_READ_BUFFER, canvas->rows.buffer);
        gl->CopyBufferSubData(GL_COPY_READ_BUFFER, GL_PIXEL_PACK_BUFFER, 0, 0,
                              (GLsizeiptr)picture_bytes(canvas));
    } else {
        gl->BindFramebuffer(GL_FRAMEBUFFER, canvas->output.framebuffer);
        gl->ReadPixels(0, 0, canvas->width, canvas->height, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    }
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    gl->Flush();
}

void gpu_canvas_take(gpu_context *gpu, gpu_canvas *canvas, uint8_t *pixels) {
    if (canvas->queued == canvas->taken) {
        sticky_fail(gpu->errors, SILT_ERROR_INPUT, "the canvas has no picture to take");
        return;
    }
    gpu->gl.BindBuffer(GL_PIXEL_PACK_BUFFER, canvas->queue[canvas->taken++ % SILT_CANVAS_DEPTH]);
    const uint8_t *packed = gpu_map_packed(gpu, picture_bytes(canvas));
    if (packed) {
        size_t row = (size_t)canvas->width * 4;
        for (size_t y = 0, height = (size_t)canvas->height; y < height; y++) {
            memcpy(pixels + y * row, packed + (canvas->pack ? y : height - 1 - y) * row, row);
        }
        gpu_unmap_packed(gpu);
    }
    gpu->gl.BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}
