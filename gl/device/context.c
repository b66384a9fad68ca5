#include "context.h"

enum { CONTEXT_LOST = 0x0507 }; // of OpenGL 4.5 and KHR_robustness

bool gpu_poll(gpu_context *gpu) {
    const GladGLContext *gl = &gpu->gl;
    PFNGLGETGRAPHICSRESETSTATUSARBPROC reset_status =
        gpu->es ? gl->GetGraphicsResetStatusEXT : gl->GetGraphicsResetStatusARB;
    // Several errors may be pending, in any order, and those after a failed allocation only follow
    // from it. A lost context gives them without end.
    GLenum code = GL_NO_ERROR;
    for (GLenum next = 0, left = 8; left > 0 && (next = gl->GetError()) != GL_NO_ERROR; left--) {
        gpu->lost |= next == CONTEXT_LOST;
        code = code == GL_NO_ERROR || next == GL_OUT_OF_MEMORY ? next : code;
    }
    gpu->lost |= reset_status && reset_status() != GL_NO_ERROR;
    if (gpu->lost) {
        sticky_fail(gpu->errors, SILT_ERROR_DEVICE, "the GPU was reset, and its state is lost");
    } else if (code == GL_OUT_OF_MEMORY) {
        sticky_fail(gpu->errors, SILT_ERROR_MEMORY, "out of GPU memory, with %llu MiB in use",
                    (unsigned long long)(gpu->info.bytes_in_use >> 20));
    } else if (code == GL_INVALID_FRAMEBUFFER_OPERATION) {
        sticky_fail(gpu->errors, SILT_ERROR_DEVICE, "OpenGL finds a framebuffer incomplete");
    } else if (code != GL_NO_ERROR) {
        sticky_fail(gpu->errors, SILT_ERROR_DEVICE, "OpenGL error 0x%04x", code);
    }
    return gpu_ok(gpu);
}

void gpu_finish(gpu_context *gpu) {
    gpu->info.waits++;
    gpu->gl.Finish();
}

void gpu_fence_set(gpu_context *gpu, gpu_fence *fence) {
    gpu_fence_free(gpu, fence);
    *fence = gpu->gl.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    gpu->gl.Flush();
}

// A fault counts as passed, so that the caller goes on to learn of it.
bool gpu_fence_passed(gpu_context *gpu, gpu_fence fence) {
    return !fence || (gpu->owned.context && !os_context_use(&gpu->owned)) ||
           gpu->gl.ClientWaitSync(fence, 0, 0) != GL_TIMEOUT_EXPIRED;
}

void gpu_fence_wait(gpu_context *gpu, gpu_fence fence) {
    gpu->info.waits += fence != NULL;
    while (fence && gpu->gl.ClientWaitSync(fence, 0, 1000000000) == GL_TIMEOUT_EXPIRED &&
           gpu_poll(gpu)) {
    }
}

void gpu_fence_free(gpu_context *gpu, gpu_fence *fence) {
    if (*fence) {
        gpu->gl.DeleteSync(*fence);
        *fence = NULL;
    }
}

// llvmpipe asks whether a draw is done without locking the draw's fence, and may then free the
// fence while one of its threads is still signalling it. That corrupts the heap. A fence of the
// program's is a reference to the same one, and keeps it until that thread has long moved on.
void gpu_after_draw(gpu_context *gpu) {
    if (!(GPU_MAY_BE_DESKTOP && gpu->llvmpipe)) {
        return;
    }
    do { // the first call fills the ring, so that the count of GL objects never creeps up
        gpu_fence *oldest = &gpu->held_fences[gpu->next_held++ % GPU_HELD_FENCES];
        gpu_fence_free(gpu, oldest);
        *oldest = gpu->gl.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    } while (gpu->next_held < GPU_HELD_FENCES);
}
