#include "offscreen.h"

#include "gl/device/array.h"

#include <string.h>

static size_t picture_bytes(const gpu_canvas *canvas) {
    return (size_t)canvas->width * (size_t)canvas->height * 4;
}

void gpu_canvas_create(gpu_context *gpu, gpu_canvas *canvas, int width, int height) {
    const GladGLContext *gl = &gpu->gl;
    *canvas = (gpu_canvas){.width = width, .height = height};
    GLint largest = 0;
    gl->GetIntegerv(GL_MAX_RENDERBUFFER_SIZE, &largest);
    if (width < 1 || height < 1 || width > largest || height > largest) {
        sticky_fail(gpu->errors, SILT_ERROR_LIMIT,
                    "cannot draw %d x %d pixels: on this device each side must be 1 to %d", width,
                    height, largest);
        return;
    }
    gl->GenRenderbuffers(1, &canvas->renderbuffer);
    gl->BindRenderbuffer(GL_RENDERBUFFER, canvas->renderbuffer);
    gl->RenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, width, height);
    gl->GenFramebuffers(1, &canvas->framebuffer);
    gl->BindFramebuffer(GL_FRAMEBUFFER, canvas->framebuffer);
    gl->FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                                canvas->renderbuffer);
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
}

void gpu_canvas_free(gpu_context *gpu, gpu_canvas *canvas) {
    gpu->gl.DeleteBuffers(SILT_CANVAS_DEPTH, canvas->queue);
    gpu->gl.DeleteFramebuffers(1, &canvas->framebuffer);
    gpu->gl.DeleteRenderbuffers(1, &canvas->renderbuffer);
}

void gpu_canvas_queue(gpu_context *gpu, gpu_canvas *canvas) {
    const GladGLContext *gl = &gpu->gl;
    gl->BindFramebuffer(GL_FRAMEBUFFER, canvas->framebuffer);
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, canvas->queue[canvas->queued++ % SILT_CANVAS_DEPTH]);
    gl->ReadPixels(0, 0, canvas->width, canvas->height, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    gl->Flush();
}

void gpu_canvas_take(gpu_context *gpu, gpu_canvas *canvas, uint8_t *pixels) {
    gpu->gl.BindBuffer(GL_PIXEL_PACK_BUFFER, canvas->queue[canvas->taken++ % SILT_CANVAS_DEPTH]);
    const uint8_t *bottom_up = gpu_map_packed(gpu, picture_bytes(canvas));
    if (bottom_up) {
        size_t row = (size_t)canvas->width * 4;
        for (size_t y = 0, height = (size_t)canvas->height; y < height; y++) {
            memcpy(pixels + y * row, bottom_up + (height - 1 - y) * row, row);
        }
        gpu_unmap_packed(gpu);
    }
    gpu->gl.BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}
