#include "startup.h"

#include "backend.h"
#include "base/os/system.h"
#include "base/text.h"
#include "device_limits.h"
#include "profile.h"
#include "scope.h"

#include <stdlib.h>
#include <string.h>

static void GLAD_API_PTR on_debug_output(GLenum source, GLenum type, GLuint id, GLenum severity,
                                         GLsizei length, const GLchar *message, const void *user) {
    (void)id, (void)length;
    // A compile error is reported from the shader's log, where it can be given a file name.
    if (((const gpu_context *)user)->depth > 0 && severity != GL_DEBUG_SEVERITY_NOTIFICATION &&
        type != GL_DEBUG_TYPE_PERFORMANCE && source != GL_DEBUG_SOURCE_SHADER_COMPILER) {
        sticky_fail(((const gpu_context *)user)->errors, SILT_ERROR_DEVICE, "OpenGL says: %s",
                    message);
    }
}

static void watch_debug_output(gpu_context *gpu, GLDEBUGPROC callback) {
    const GladGLContext *gl = &gpu->gl;
    // Wine lists the extension on ES, but lacks its functions.
    PFNGLDEBUGMESSAGECALLBACKPROC set_callback =
        gpu->es ? gl->DebugMessageCallbackKHR : gl->DebugMessageCallback;
    if ((gpu->desc.flags & SILT_DEVICE_DEBUG) && gl->KHR_debug && set_callback) {
        gl->Enable(GL_DEBUG_OUTPUT);
        gl->Enable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
        set_callback(callback, gpu);
    }
}

// Loads the functions and names of the current context.
static bool identify(gpu_context *gpu, silt_gl_loader *loader) {
    PFNGLGETSTRINGPROC get_string = (PFNGLGETSTRINGPROC)loader("glGetString");
    if (!get_string || !get_string(GL_VERSION)) {
        return false;
    }
    static const GLenum names[] = {GL_VENDOR, GL_RENDERER, GL_VERSION};
    for (size_t i = 0; i < SILT_COUNT(names); i++) {
        snprintf(gpu->names[i], sizeof gpu->names[i], "%s", (const char *)get_string(names[i]));
    }
    silt_device_info *info = &gpu->info;
    info->vendor = gpu->names[0];
    info->renderer = gpu->names[1];
    info->version = gpu->names[2];
    gpu->es = strncmp(info->version, "OpenGL ES", 9) == 0;
    gpu->llvmpipe = strstr(info->renderer, "llvmpipe") != NULL;
    info->software = gpu->llvmpipe || strstr(info->renderer, "softpipe") ||
                     strstr(info->renderer, "SwiftShader") ||
                     strstr(info->renderer, "Basic Render") ||
                     strstr(info->renderer, "Apple Software Renderer");
    gpu->gl = (GladGLContext){0};
    bool desktop = GPU_MAY_BE_DESKTOP && !gpu->es;
    return (desktop ? gladLoadGLContext : gladLoadGLES2Context)(&gpu->gl, loader) != 0;
}

// Chooses a backend for the current context, or adds what the context is to `found`.
static bool choose_backend(gpu_context *gpu, silt_gl_loader *loader, text *found) {
    if (!identify(gpu, loader)) {
        return false;
    }
    const GladGLContext *gl = &gpu->gl;
    silt_device_info *info = &gpu->info;
    silt_backend wanted = gpu->desc.backend;
    bool no_float_targets = gl->ES_VERSION_3_0 && !gl->EXT_color_buffer_float;
    const char *api = gpu->es ? "" : "OpenGL ";

    gpu->max_group = GPU_MAY_BE_DESKTOP && gl->VERSION_4_3 ? gpu_max_group(gpu) : 0;
    const char *lack = no_float_targets ? " without float targets"
                       : gl->VERSION_4_3 && gpu->max_group < GPU_SCAN_GROUP
                           ? " without work groups of 256"
                           : "";
    if (gpu->max_group >= GPU_SCAN_GROUP && wanted != SILT_BACKEND_FRAGMENT) {
        gpu->backend = &gpu_compute_backend;
        info->backend = SILT_BACKEND_COMPUTE;
    } else if ((gl->VERSION_3_3 || gl->ES_VERSION_3_0) && !no_float_targets &&
               wanted != SILT_BACKEND_COMPUTE) {
        gpu->backend = &gpu_fragment_backend;
        info->backend = SILT_BACKEND_FRAGMENT;
    } else {
        text_add(found, "%s%s%s%s on %s", found->length ? ", and " : "", api, info->version, lack,
                 info->renderer);
        return false;
    }

    info->backend_name = gpu->backend->name;
    info->fell_back = wanted == SILT_BACKEND_AUTO && info->backend == SILT_BACKEND_FRAGMENT;
    info->reason = wanted == SILT_BACKEND_AUTO ? "the device has OpenGL 4.3" : "it was asked for";
    if (info->fell_back) {
        snprintf(gpu->reason, sizeof gpu->reason, "compute needs OpenGL 4.3, and this is %s%s%s",
                 api, info->version, lack);
        info->reason = gpu->reason;
    }
    return true;
}

static bool open_headless(gpu_context *gpu, text *found) {
    const silt_device_desc *desc = &gpu->desc;
    int end = desc->index < 0 ? os_device_count() + 1 : desc->index + 1; // and the default display
    for (int device = desc->index < 0 ? 0 : desc->index; device < end; device++) {
        for (int es = desc->flags & SILT_DEVICE_GLES ? 1 : 0; es < 2; es++) {
            if (os_context_create(&gpu->owned, device, es, desc->flags & SILT_DEVICE_DEBUG) &&
                choose_backend(gpu, os_gl_proc, found)) {
                return true;
            }
            os_context_destroy(&gpu->owned);
        }
    }
    return false;
}

static bool explain_refusal(const silt_device_desc *desc, const text *found, silt_error *error) {
    const char *needed = desc->backend == SILT_BACKEND_COMPUTE
                             ? "the compute backend needs OpenGL 4.3"
                             : "silt needs OpenGL 3.3, or OpenGL ES 3.0 with float targets";
    if (found->length) {
        return silt_fail(error, SILT_ERROR_UNSUPPORTED, "%s, but this machine has %s%s", needed,
                         text_get(found), OS_GL_ADVICE);
    }
    return silt_fail(error, SILT_ERROR_UNSUPPORTED, "%s, but %s", needed,
                     desc->loader ? "no context is current" : OS_NO_GL OS_GL_ADVICE);
}

bool gpu_open(gpu_context *gpu, sticky_error *errors, const silt_device_desc *desc,
              silt_error *error) {
    *gpu = (gpu_context){.errors = errors, .desc = *desc};
    if (!desc->loader && desc->index >= 0 && desc->index >= os_device_count()) {
        return silt_fail(error, SILT_ERROR_INPUT,
                         "there is no device %d: this machine has %d, numbered from 0", desc->index,
                         os_device_count());
    }
    text found = {0};
    bool opened =
        desc->loader ? choose_backend(gpu, desc->loader, &found) : open_headless(gpu, &found);
    if (opened) {
        watch_debug_output(gpu, on_debug_output);
        gpu_read_limits(gpu);
        gpu_enter(gpu);
        gpu->gl.GenVertexArrays(1, &gpu->vertex_array);
        gpu->gl.GenFramebuffers(1, &gpu->framebuffer);
        opened = gpu_leave(gpu, error);
        if (!opened) {
            gpu_close(gpu);
        }
    } else {
        explain_refusal(desc, &found, error);
    }
    text_free(&found);
    return opened;
}

void gpu_close(gpu_context *gpu) {
    gpu_enter(gpu);
    gpu_profile_free(gpu);
    for (size_t i = 0; i < GPU_HELD_FENCES; i++) {
        gpu_fence_free(gpu, &gpu->held_fences[i]);
    }
    gpu->gl.DeleteFramebuffers(1, &gpu->framebuffer);
    gpu->gl.DeleteVertexArrays(1, &gpu->vertex_array);
    gpu_leave(gpu, NULL);
    watch_debug_output(gpu, NULL);
    free(gpu->host);
    os_context_destroy(&gpu->owned);
}
