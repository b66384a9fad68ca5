#include "headless.h"

#include <glad/egl.h>
#include <string.h>

enum { MAX_DEVICES = 64 };

static bool is_software(EGLDeviceEXT device) {
    const char *extensions = eglQueryDeviceStringEXT(device, EGL_EXTENSIONS);
    return extensions && strstr(extensions, "EGL_MESA_device_software");
}

// The default display may need a window system, so devices are enumerated first: hardware, then
// software. Where none can be, EGL_NO_DEVICE_EXT stands for Mesa's surfaceless platform.
static int list_devices(EGLDeviceEXT listed[MAX_DEVICES]) {
    if (!eglGetPlatformDisplayEXT) {
        gladLoaderLoadEGL(EGL_NO_DISPLAY);
    }
    if (!eglGetPlatformDisplayEXT) {
        return 0;
    }
    EGLDeviceEXT found[MAX_DEVICES];
    EGLint found_count = 0;
    if (!eglQueryDevicesEXT || !eglQueryDeviceStringEXT ||
        !eglQueryDevicesEXT(MAX_DEVICES, found, &found_count)) {
        found_count = 0;
    }
    int count = 0;
    for (int software = 0; software < 2; software++) {
        for (int i = 0; i < found_count; i++) {
            if (is_software(found[i]) == software) {
                listed[count++] = found[i];
            }
        }
    }
    const char *platforms = eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS);
    if (count == 0 && platforms && strstr(platforms, "EGL_MESA_platform_surfaceless")) {
        listed[count++] = EGL_NO_DEVICE_EXT;
    }
    return count;
}

// A display is never terminated: EGL gives every user of a device in the process the same one.
static EGLDisplay open_display(int index) {
    EGLDeviceEXT devices[MAX_DEVICES];
    int count = list_devices(devices);
    EGLDisplay display = EGL_NO_DISPLAY;
    if (index < count) {
        EGLenum platform = devices[index] ? EGL_PLATFORM_DEVICE_EXT : EGL_PLATFORM_SURFACELESS_MESA;
        display = eglGetPlatformDisplayEXT(platform, devices[index], NULL);
    } else if (index == count && eglGetDisplay) {
        display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
    }
    // glad sees only EGL 1.0 until it is given an initialised display.
    bool usable =
        display && eglInitialize(display, NULL, NULL) && gladLoaderLoadEGL(display) && eglBindAPI;
    return usable ? display : EGL_NO_DISPLAY;
}

int os_device_count(void) {
    EGLDeviceEXT devices[MAX_DEVICES];
    int count = list_devices(devices);
    return count ? count : open_display(0) != EGL_NO_DISPLAY;
}
static EGLContext create_version(EGLDisplay display, bool es, EGLint version, bool debug) {
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                             !es             ? EGL_OPENGL_BIT
                             : version >= 30 ? EGL_OPENGL_ES3_BIT
                                             : EGL_OPENGL_ES2_BIT,
                             EGL_NONE};
    EGLConfig config = NULL;
    EGLint configs = 0;
    if (!eglChooseConfig(display, wanted, &config, 1, &configs) || configs == 0) {
        return EGL_NO_CONTEXT;
    }
    // Only a lose-on-reset context reports a GPU reset, but not every driver has one.
    EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION,
                           version / 10,
                           EGL_CONTEXT_MINOR_VERSION,
                           version % 10,
                           EGL_CONTEXT_FLAGS_KHR,
                           debug ? EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR : 0,
                           es ? EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT
                              : EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_KHR,
                           EGL_LOSE_CONTEXT_ON_RESET,
                           EGL_NONE};
    EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, attributes);
    if (!context) {
        attributes[SILT_COUNT(attributes) - 3] = EGL_NONE;
        context = eglCreateContext(display, config, EGL_NO_CONTEXT, attributes);
    }
    return context;
}

bool os_context_create(os_context *context, int device, bool es, bool debug) {
    *context = (os_context){.display = open_display(device)};
    if (!context->display || !eglBindAPI(es ? EGL_OPENGL_ES_API : EGL_OPENGL_API)) {
        return false;
    }
    // The last version of each API is too old to use. It lets the user be told what they have.
    static const EGLint versions[2][4] = {{43, 33, 10}, {30, 20}};
    for (const EGLint *version = versions[es]; *version && !context->context; version++) {
        context->context = create_version(context->display, es, *version, debug);
    }
    if (context->context && !os_context_use(context)) {
        os_context_destroy(context);
    }
    return context->context != NULL;
}

void os_context_destroy(os_context *context) {
    if (context->context) {
        if (eglGetCurrentContext() == context->context) {
            eglMakeCurrent(context->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        }
        eglDestroyContext(context->display, context->context);
    }
    *context = (os_context){0};
}

bool os_context_use(const os_context *context) {
    return eglGetCurrentContext() == context->context ||
           eglMakeCurrent(context->display, EGL_NO_SURFACE, EGL_NO_SURFACE, context->context);
}

silt_gl_proc os_gl_proc(const char *name) {
    return eglGetProcAddress(name);
}
