// What is spelt differently from one system to another.
#pragma once

#ifdef _WIN32

#define OS_SEPARATORS "/\\"
#define OS_PATH_LIST_SEPARATOR ";"
#define OS_HAS_DRIVES 1
#define OS_LIBRARY_SUFFIX ".dll"
#define OS_SOLVER_DIRECTORY "/solvers" // beside libsilt
#define OS_NO_GL "Windows offers no OpenGL at all"
#define OS_GL_ADVICE                                                                               \
    "; install the GPU's own driver, or for software rendering get Mesa from "                     \
    "https://github.com/pal1000/mesa-dist-win/releases and copy opengl32.dll and the "             \
    "other DLLs of its x64 folder to the program's folder"

// POSIX's, which MinGW lacks.
#include <stdio.h>
#include <string.h>
#define putc_unlocked _putc_nolock
static inline char *stpcpy(char *to, const char *from) {
    size_t length = strlen(from);
    return (char *)memcpy(to, from, length + 1) + length;
}

#else

#define OS_SEPARATORS "/"
#define OS_PATH_LIST_SEPARATOR ":"
#define OS_HAS_DRIVES 0
#define OS_LIBRARY_SUFFIX ".so"
#define OS_SOLVER_DIRECTORY "/silt"
#define OS_GL_ADVICE ""
#ifdef __APPLE__
#define OS_NO_GL "macOS offers no such context here; it never has OpenGL ES"
#else
#define OS_NO_GL                                                                                   \
    "EGL offers no OpenGL at all; without a GPU, install Mesa "                                    \
    "(Debian: libegl1 libegl-mesa0 libgl1-mesa-dri)"
#endif

#endif

// An errno in words, which last until the thread asks again.
const char *os_reason(int cause);
