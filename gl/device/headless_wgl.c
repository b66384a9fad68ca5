// OpenGL on Windows, which gives a context only to a window. That window is never shown.
#include "headless.h"

#include "base/os/thread.h"
#include "base/os/windows/win32.h"

#include <stdlib.h>

// Of WGL_ARB_create_context, its _profile and _robustness, and WGL_EXT_create_context_es2_profile.
enum {
    CONTEXT_MAJOR_VERSION = 0x2091,
    CONTEXT_MINOR_VERSION = 0x2092,
    CONTEXT_FLAGS = 0x2094,
    CONTEXT_DEBUG_BIT = 1,
    CONTEXT_PROFILE_MASK = 0x9126,
    CONTEXT_CORE_PROFILE_BIT = 1,
    CONTEXT_ES_PROFILE_BIT = 4,
    CONTEXT_RESET_NOTIFICATION_STRATEGY = 0x8256,
    LOSE_CONTEXT_ON_RESET = 0x8252,
};
typedef HGLRC WINAPI create_context_fn(HDC surface, HGLRC shared, const int *attributes);

typedef struct hidden_window {
    os_thread *thread;
    HANDLE made; // an event
    HWND handle;
    HDC surface;
} hidden_window;

static LRESULT CALLBACK on_message(HWND window, UINT message, WPARAM first, LPARAM second) {
    if (message == WM_DESTROY) {
        PostQuitMessage(0);
    }
    // Only silt may close it, and not whoever asks all of a program's windows to close.
    return message == WM_CLOSE ? 0
           : message == WM_APP ? DestroyWindow(window)
                               : DefWindowProcW(window, message, first, second);
}

// Other programs broadcast messages and wait until every window has answered. So the window has a
// thread of its own, and the caller's may compute for hours.
static void *serve_window(void *argument) {
    hidden_window *window = argument;
    WNDCLASSW kind = {.style = CS_OWNDC,
                      .lpfnWndProc = on_message,
                      .hInstance = GetModuleHandleW(NULL),
                      .lpszClassName = L"silt context"};
    RegisterClassW(&kind); // which fails if another of these windows has done so
    window->handle = CreateWindowExW(WS_EX_TOOLWINDOW, kind.lpszClassName, L"",
                                     WS_POPUP | WS_CLIPSIBLINGS | WS_CLIPCHILDREN, 0, 0, 1, 1, NULL,
                                     NULL, kind.hInstance, NULL);
    SetEvent(window->made);
    for (MSG message; window->handle && GetMessageW(&message, NULL, 0, 0) > 0;) {
        DispatchMessageW(&message);
    }
    UnregisterClassW(kind.lpszClassName, kind.hInstance); // which fails unless this was the last
    return NULL;
}

static bool open_window(hidden_window *window) {
    window->made = CreateEventW(NULL, FALSE, FALSE, NULL);
    window->thread = window->made ? os_thread_start(serve_window, window) : NULL;
    if (window->thread) {
        WaitForSingleObject(window->made, INFINITE);
    }
    window->surface = window->handle ? GetDC(window->handle) : NULL;
    PIXELFORMATDESCRIPTOR wanted = {.nSize = sizeof wanted,
                                    .nVersion = 1,
                                    .dwFlags =
                                        PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL | PFD_DOUBLEBUFFER,
                                    .iPixelType = PFD_TYPE_RGBA,
                                    .cColorBits = 24};
    return window->surface &&
           SetPixelFormat(window->surface, ChoosePixelFormat(window->surface, &wanted), &wanted);
}

static void close_window(hidden_window *window) {
    if (window->handle) {
        PostMessageW(window->handle, WM_APP, 0, 0);
    }
    os_thread_join(window->thread);
    if (window->made) {
        CloseHandle(window->made);
    }
}

// Windows chooses the GPU, by its graphics settings for the program.
int os_device_count(void) {
    return 1;
}

static HGLRC create_version(HDC surface, bool es, int version, bool debug) {
    create_context_fn *create = (create_context_fn *)os_gl_proc("wglCreateContextAttribsARB");
    // Only a lose-on-reset context reports a GPU reset, but not every driver has one.
    int attributes[] = {CONTEXT_MAJOR_VERSION,
                        version / 10,
                        CONTEXT_MINOR_VERSION,
                        version % 10,
                        CONTEXT_FLAGS,
                        debug ? CONTEXT_DEBUG_BIT : 0,
                        CONTEXT_PROFILE_MASK,
                        es ? CONTEXT_ES_PROFILE_BIT : CONTEXT_CORE_PROFILE_BIT,
                        CONTEXT_RESET_NOTIFICATION_STRATEGY,
                        LOSE_CONTEXT_ON_RESET,
                        0};
    HGLRC context = create ? create(surface, NULL, attributes) : NULL;
    if (create && !context) {
        attributes[SILT_COUNT(attributes) - 3] = 0;
        context = create(surface, NULL, attributes);
    }
    return context;
}

// Only an old context can ask for a new one. It is kept if there is none, so that the user can be
// told what they have.
static bool create_context(os_context *context, bool es, bool debug) {
    hidden_window *window = context->display;
    HGLRC old = context->context = wglCreateContext(window->surface);
    if (!old || !os_context_use(context)) {
        return false;
    }
    static const int versions[2][3] = {{43, 33}, {30}};
    HGLRC newer = NULL;
    for (const int *version = versions[es]; *version && !newer; version++) {
        newer = create_version(window->surface, es, *version, debug);
    }
    if (!newer) {
        return !es;
    }
    wglMakeCurrent(NULL, NULL);
    wglDeleteContext(old);
    context->context = newer;
    return os_context_use(context);
}

bool os_context_create(os_context *context, int device, bool es, bool debug) {
    *context = (os_context){.display = device == 0 ? calloc(1, sizeof(hidden_window)) : NULL};
    bool created =
        context->display && open_window(context->display) && create_context(context, es, debug);
    if (!created) {
        os_context_destroy(context);
    }
    return created;
}

void os_context_destroy(os_context *context) {
    if (context->context) {
        if (wglGetCurrentContext() == context->context) {
            wglMakeCurrent(NULL, NULL);
        }
        wglDeleteContext(context->context);
    }
    if (context->display) {
        close_window(context->display);
        free(context->display);
    }
    *context = (os_context){0};
}

bool os_context_use(const os_context *context) {
    const hidden_window *window = context->display;
    return wglGetCurrentContext() == context->context ||
           wglMakeCurrent(window->surface, context->context);
}

// The driver has only what came after OpenGL 1.1. For the rest, some give -1 to 3 and not NULL.
silt_gl_proc os_gl_proc(const char *name) {
    PROC found = wglGetProcAddress(name);
    if ((intptr_t)found >= -1 && (intptr_t)found <= 3) {
        found = GetProcAddress(GetModuleHandleW(L"opengl32.dll"), name);
    }
    return (silt_gl_proc)found;
}
