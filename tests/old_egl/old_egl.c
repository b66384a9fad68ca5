// A libEGL with only a default display, and whose configurations for ES 2 cannot do ES 3. It stands
// in front of the real one, at the path in REAL_EGL.
#include <glad/egl.h>

#include <dlfcn.h>
#include <silt/device.h>
#include <stdlib.h>

#undef eglGetProcAddress
SILT_API silt_gl_proc eglGetProcAddress(const char *name);

static silt_gl_proc real(const char *name) {
    silt_gl_loader *load = NULL;
    *(void **)&load = dlsym(dlopen(getenv("REAL_EGL"), RTLD_NOW), "eglGetProcAddress");
    return load(name);
}

static EGLBoolean choose_config(EGLDisplay display, const EGLint *wanted, EGLConfig *configs,
                                EGLint room, EGLint *count) {
    for (const EGLint *pair = wanted; *pair != EGL_NONE; pair += 2) {
        if (pair[0] == EGL_RENDERABLE_TYPE && pair[1] == EGL_OPENGL_ES2_BIT) {
            return EGL_FALSE;
        }
    }
    return ((PFNEGLCHOOSECONFIGPROC)real("eglChooseConfig"))(display, wanted, configs, room, count);
}

silt_gl_proc eglGetProcAddress(const char *name) {
    return strstr(name, "PlatformDisplay") || strstr(name, "Device") ? NULL
           : strcmp(name, "eglChooseConfig") == 0                    ? (silt_gl_proc)choose_config
                                                                     : real(name);
}
