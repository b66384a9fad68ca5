// WebGL 2, made to look like OpenGL ES 3.0. JavaScript makes the context current, and keeps the
// state of one that the page shares.
#include "headless.h"

#include <GLES3/gl3.h>
#include <emscripten/html5_webgl.h>
#include <stdlib.h>
#include <webgl/webgl2.h>

enum {
    CONTEXT_LOST = 0x0507,
    UNMASKED_VENDOR = 0x9245,
    UNMASKED_RENDERER = 0x9246,
};

// Asking for errors is a round trip to the browser's GPU process. So unless `eager`, that is done
// only after an allocation, which may have failed, and after a read-back, which was one anyway.
static struct {
    bool eager, allocated;
    GLenum noted;
} errors;

static void *mapped;

int os_device_count(void) {
    return 1;
}

bool os_context_create(os_context *context, int device, bool es, bool debug) {
    errors.eager = debug;
    bool offered = es && device == 0 && emscripten_webgl_get_current_context();
    *context = (os_context){.context = offered ? &errors : NULL};
    return offered;
}

void os_context_destroy(os_context *context) {
    *context = (os_context){0};
}

bool os_context_use(const os_context *context) {
    (void)context;
    return true;
}

static GLenum get_error(void) {
    if (emscripten_is_webgl_context_lost(emscripten_webgl_get_current_context())) {
        return CONTEXT_LOST;
    }
    GLenum code = errors.noted;
    if (code == GL_NO_ERROR && (errors.eager || errors.allocated)) {
        code = glGetError();
    }
    errors.noted = GL_NO_ERROR;
    errors.allocated = code != GL_NO_ERROR; // more may follow
    return code;
}

static void tex_image_2d(GLenum target, GLint level, GLint internal, GLsizei width, GLsizei height,
                         GLint border, GLenum layout, GLenum type, const void *pixels) {
    errors.allocated = true;
    glTexImage2D(target, level, internal, width, height, border, layout, type, pixels);
}

// WebGL has no mapping. silt maps one buffer at a time, and only to read it.
static void *map_buffer_range(GLenum target, GLintptr offset, GLsizeiptr size, GLbitfield access) {
    (void)access;
    mapped = malloc((size_t)size);
    if (!mapped) {
        errors.noted = GL_OUT_OF_MEMORY;
        return NULL;
    }
    glGetBufferSubData(target, offset, size, mapped);
    errors.noted = errors.noted == GL_NO_ERROR ? glGetError() : errors.noted;
    return mapped;
}

static GLboolean unmap_buffer(GLenum target) {
    (void)target;
    free(mapped);
    mapped = NULL;
    return GL_TRUE;
}

// A fence is signalled only in a later task of the event loop, so it cannot be waited for.
static GLenum client_wait_sync(GLsync fence, GLbitfield flags, GLuint64 timeout) {
    (void)flags;
    GLint status = GL_SIGNALED;
    if (timeout > 0) {
        glFinish();
    } else {
        glGetSynciv(fence, GL_SYNC_STATUS, 1, NULL, &status);
    }
    return status == GL_SIGNALED ? GL_CONDITION_SATISFIED : GL_TIMEOUT_EXPIRED;
}

static const GLubyte *get_string(GLenum name) {
    if ((name == GL_VENDOR || name == GL_RENDERER) &&
        emscripten_webgl_enable_extension(emscripten_webgl_get_current_context(),
                                          "WEBGL_debug_renderer_info")) {
        name = name == GL_VENDOR ? UNMASKED_VENDOR : UNMASKED_RENDERER;
    }
    return glGetString(name);
}

#define glClientWaitSync client_wait_sync
#define glGetError get_error
#define glGetString get_string
#define glMapBufferRange map_buffer_range
#define glTexImage2D tex_image_2d
#define glUnmapBuffer unmap_buffer

// Each function brings its JavaScript into the download, so the build lists those that silt calls.
// A table would be filled in before their addresses are known.
silt_gl_proc os_gl_proc(const char *name) {
#define GL_CALL(function)                                                                          \
    if (strcmp(name, #function) == 0) {                                                            \
        return (silt_gl_proc)(function);                                                           \
    }
#include <gl_calls.h>
    return NULL;
}
