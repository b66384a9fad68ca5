// CGL as Apple documents it, over EGL. It has two virtual screens, of which the first is software.
// FAKE_PROFILE is the newest profile that it offers. It says what is done with it, and what is
// left.
#include "gl/device/headless.h"

#include <stdlib.h>

enum { ACCELERATED = 73, OFFLINE_RENDERERS = 96, PROFILE = 99, BAD_ATTRIBUTE = 10000 };

SILT_API int CGLChoosePixelFormat(const int *attributes, void **format, int *screens);
SILT_API int CGLDescribePixelFormat(void *format, int screen, int attribute, int *value);
SILT_API int CGLDestroyPixelFormat(void *format);
SILT_API int CGLCreateContext(void *format, void *shared, void **context);
SILT_API int CGLSetVirtualScreen(void *context, int screen);
SILT_API int CGLSetCurrentContext(void *context);
SILT_API void *CGLGetCurrentContext(void);
SILT_API int CGLDestroyContext(void *context);
SILT_API void glGetQueryiv(unsigned target, unsigned name, int *value);

static int alive;
static void *current;

__attribute__((destructor)) static void report(void) {
    fprintf(stderr, "CGL: %d left\n", alive);
}

int CGLChoosePixelFormat(const int *attributes, void **format, int *screens) {
    int profile = 0x1000;
    for (; *attributes; attributes++) {
        if (*attributes == PROFILE) {
            profile = *++attributes;
        } else if (*attributes != OFFLINE_RENDERERS) {
            return BAD_ATTRIBUTE;
        }
    }
    const char *newest = getenv("FAKE_PROFILE");
    bool offered = !newest || profile <= strtol(newest, NULL, 16);
    *format = offered ? memcpy(malloc(sizeof profile), &profile, sizeof profile) : NULL;
    *screens = 2 * offered;
    alive += offered;
    return 0;
}

int CGLDescribePixelFormat(void *format, int screen, int attribute, int *value) {
    *value = screen == 1;
    return format && attribute == ACCELERATED ? 0 : BAD_ATTRIBUTE;
}

int CGLDestroyPixelFormat(void *format) {
    free(format);
    alive--;
    return 0;
}

int CGLCreateContext(void *format, void *shared, void **context) {
    fprintf(stderr, "CGL: profile %x\n", (unsigned)*(int *)format);
    *context = malloc(sizeof(os_context));
    alive++;
    return shared || !*context || !os_context_create(*context, 0, false, false);
}

int CGLSetVirtualScreen(void *context, int screen) {
    fprintf(stderr, "CGL: screen %d\n", screen);
    return !context;
}

int CGLSetCurrentContext(void *context) {
    current = context;
    return context && !os_context_use(context);
}

void *CGLGetCurrentContext(void) {
    return current;
}

int CGLDestroyContext(void *context) {
    os_context_destroy(context);
    free(context);
    alive--;
    return 0;
}

// silt asks only how many bits a timestamp has.
void glGetQueryiv(unsigned target, unsigned name, int *value) {
    (void)target, (void)name;
    *value = 0;
}
