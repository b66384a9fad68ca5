// OpenGL contexts that show no window, through EGL, WGL or CGL, or in a browser the one that
// JavaScript gives.
#pragma once

#include <silt/device.h>

typedef struct os_context {
    void *display, *context;
} os_context;

int os_device_count(void);
// Creates the newest context of the API that the device offers, however old, and makes it current.
// The device past the last is the default display.
bool os_context_create(os_context *context, int device, bool es, bool debug);
void os_context_destroy(os_context *context);
bool os_context_use(const os_context *context);
silt_gl_proc os_gl_proc(const char *name);
