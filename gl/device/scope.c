#include "scope.h"

#include "saved_state.h"

void gpu_enter(gpu_context *gpu) {
    if (gpu->depth++ > 0) {
        return;
    }
    if (!gpu->owned.context) {
        gpu_save_state(gpu);
    } else if (!os_context_use(&gpu->owned)) {
        sticky_fail(gpu->errors, SILT_ERROR_DEVICE,
                    "the device's context cannot be made current; is another thread using it?");
        return;
    }
    if (gpu->lost) {
        gpu_poll(gpu);
    }
    const GladGLContext *gl = &gpu->gl;
    static const GLenum unwanted[] = {GL_BLEND, GL_DEPTH_TEST, GL_DITHER};
    for (size_t i = 0; i < SILT_COUNT(unwanted); i++) {
        gl->Disable(unwanted[i]);
    }
    gl->BindVertexArray(gpu->vertex_array);
}

bool gpu_leave(gpu_context *gpu, silt_error *error) {
    gpu_poll(gpu);
    if (--gpu->depth == 0 && !gpu->owned.context) {
        gpu_restore_state(gpu);
    }
    return sticky_take(gpu->errors, error);
}
