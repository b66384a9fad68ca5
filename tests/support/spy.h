// Standing between silt and the driver.
#pragma once

#include "harness.h"

#include <glad/gl.h>

typedef struct spy {
    const char *name;
    silt_gl_proc function; // called in place of the driver's
} spy;

#define SPY(name, function)                                                                        \
    { "gl" #name, (silt_gl_proc)(function) }

// The driver's own function.
silt_gl_proc real_gl(const char *name);
#define GL(type, name) ((PFNGL##type##PROC)real_gl("gl" #name))

// The fixture's device becomes one that borrows the context of another, through these spies.
void borrow(const spy *spies, size_t count);
// Destroys that device and its world.
void give_back(void);
