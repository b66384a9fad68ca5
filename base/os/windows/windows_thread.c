#include "base/os/thread.h"

#include "win32.h"

#include <locale.h>
#include <process.h>
#include <stdlib.h>

struct os_thread {
    HANDLE handle;
    void *(*run)(void *argument);
    void *argument;
};

static unsigned WINAPI enter(void *started) {
    const os_thread *thread = started;
    thread->run(thread->argument);
    return 0;
}

os_thread *os_thread_start(void *(*run)(void *argument), void *argument) {
    os_thread *thread = malloc(sizeof *thread);
    if (thread) {
        *thread = (os_thread){.run = run, .argument = argument};
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        thread->handle = (HANDLE)_beginthreadex(NULL, 0, enter, thread, 0, NULL);
    }
    if (thread && !thread->handle) {
        free(thread);
        return NULL;
    }
    return thread;
}

void os_thread_join(os_thread *thread) {
    if (thread) {
        WaitForSingleObject(thread->handle, INFINITE);
        CloseHandle(thread->handle);
        free(thread);
    }
}

int os_processor_count(void) {
    DWORD count = GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    return count < 1 ? 1 : (int)count;
}

// msvcrt.dll has no locale for one thread. But MinGW's printf and strtod are linked into each DLL,
// and the linker sends their calls of localeconv here, so silt's always use a decimal point.
// NOLINTBEGIN(bugprone-reserved-identifier)
struct lconv *__wrap_localeconv(void);
struct lconv *__wrap_localeconv(void) {
    static struct lconv plain = {.decimal_point = ".", .thousands_sep = "", .grouping = ""};
    return &plain;
}
// NOLINTEND(bugprone-reserved-identifier)

void *os_enter_c_locale(void) {
    return NULL;
}

void os_leave_c_locale(void *previous) {
    (void)previous;
}
