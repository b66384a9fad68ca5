// OpenGL on macOS, whose contexts need no window. The framework is loaded at run time, so libsilt
// links without Apple's SDK, and the little of its headers that is needed is declared here.
#include "headless.h"

#include <dlfcn.h>

#ifndef OPENGL_FRAMEWORK
#define OPENGL_FRAMEWORK "/System/Library/Frameworks/OpenGL.framework/OpenGL"
#endif

enum {
    kCGLPFAAccelerated = 73,
    kCGLPFAAllowOfflineRenderers = 96,
    kCGLPFAOpenGLProfile = 99,
    kCGLOGLPVersion_Legacy = 0x1000,
    kCGLOGLPVersion_GL3_Core = 0x3200,
    kCGLOGLPVersion_GL4_Core = 0x4100,
};

// Those that return an int give 0 on success.
typedef int CGLChoosePixelFormat(const int *attributes, void **format, int *screens);
typedef int CGLDescribePixelFormat(void *format, int screen, int attribute, int *value);
typedef int CGLDestroyPixelFormat(void *format);
typedef int CGLCreateContext(void *format, void *shared, void **context);
typedef int CGLSetVirtualScreen(void *context, int screen);
typedef int CGLSetCurrentContext(void *context);
typedef void *CGLGetCurrentContext(void);
typedef int CGLDestroyContext(void *context);
#define CGL(name) ((CGL##name *)os_gl_proc("CGL" #name))

// The framework is never unloaded.
silt_gl_proc os_gl_proc(const char *name) {
    static void *_Atomic framework;
    if (!framework) {
        framework = dlopen(OPENGL_FRAMEWORK, RTLD_NOW | RTLD_LOCAL);
    }
    silt_gl_proc found = NULL;
    *(void **)&found = framework ? dlsym(framework, name) : NULL;
    return found;
}

// A pixel format has a virtual screen for each renderer, including GPUs that drive no display. The
// last profile is too old to use. It lets the user be told what they have.
static void *choose_format(int *screens) {
    static const int profiles[] = {kCGLOGLPVersion_GL4_Core, kCGLOGLPVersion_GL3_Core,
                                   kCGLOGLPVersion_Legacy};
    for (size_t i = 0; CGL(ChoosePixelFormat) && i < SILT_COUNT(profiles); i++) {
        const int wanted[] = {kCGLPFAOpenGLProfile, profiles[i], kCGLPFAAllowOfflineRenderers, 0};
        void *format = NULL;
        if (CGL(ChoosePixelFormat)(wanted, &format, screens) == 0 && format) {
            return format;
        }
    }
    *screens = 0;
    return NULL;
}

// Devices are numbered with hardware first. Returns -1 past the last.
static int screen_of(void *format, int screens, int device) {
    for (int hardware = 1; hardware >= 0; hardware--) {
        for (int screen = 0; screen < screens; screen++) {
            int accelerated = 0;
            CGL(DescribePixelFormat)(format, screen, kCGLPFAAccelerated, &accelerated);
            if ((accelerated != 0) == hardware && device-- == 0) {
                return screen;
            }
        }
    }
    return -1;
}

int os_device_count(void) {
    int screens = 0;
    void *format = choose_format(&screens);
    if (format) {
        CGL(DestroyPixelFormat)(format);
    }
    return screens;
}

// macOS has neither OpenGL ES nor debug contexts.
bool os_context_create(os_context *context, int device, bool es, bool debug) {
    (void)debug;
    *context = (os_context){0};
    int screens = 0;
    void *format = es ? NULL : choose_format(&screens);
    if (!format) {
        return false;
    }
    int screen = screen_of(format, screens, device);
    bool created = screen >= 0 && CGL(CreateContext)(format, NULL, &context->context) == 0 &&
                   CGL(SetVirtualScreen)(context->context, screen) == 0 && os_context_use(context);
    CGL(DestroyPixelFormat)(format);
    if (!created) {
        os_context_destroy(context);
    }
    return created;
}

void os_context_destroy(os_context *context) {
    if (context->context) {
        if (CGL(GetCurrentContext)() == context->context) {
            CGL(SetCurrentContext)(NULL);
        }
        CGL(DestroyContext)(context->context);
    }
    *context = (os_context){0};
}

bool os_context_use(const os_context *context) {
    return CGL(GetCurrentContext)() == context->context ||
           CGL(SetCurrentContext)(context->context) == 0;
}
