#include "base/os/process.h"

#include "win32.h"

#include <stdatomic.h>
#include <stdlib.h>

void os_add_variable(text *value, const char *name) {
    wchar_t *wide_name = windows_widen(name);
    wchar_t *wide = wide_name ? windows_variable(wide_name) : NULL;
    char *found = wide ? windows_narrow(wide) : NULL;
    value->failed |= !wide_name || (wide && !found);
    if (found) {
        text_add(value, "%s", found);
    }
    free(found);
    free(wide);
    free(wide_name);
}

double os_seconds(void) {
    LARGE_INTEGER now;
    LARGE_INTEGER rate;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&rate);
    return (double)now.QuadPart / (double)rate.QuadPart;
}

// Only a console that understands escape sequences, which os_start_program asks for.
bool os_stderr_is_terminal(void) {
    DWORD mode = 0;
    return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode) &&
           (mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

static atomic_ullong asked_at; // in milliseconds, from 1

// Windows calls it on a new thread. When a console is closed, the program ends as soon as this
// returns, and otherwise has five seconds to end by itself.
static BOOL WINAPI on_stop_signal(DWORD event) {
    unsigned long long now = 1 + GetTickCount64();
    unsigned long long earlier = 0;
    bool first = atomic_compare_exchange_strong(&asked_at, &earlier, now);
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) {
        Sleep(INFINITE);
    }
    return first || now < earlier + 1500;
}

void os_catch_stop_signals(void) {
    SetConsoleCtrlHandler(on_stop_signal, TRUE);
}

void os_release_stop_signals(void) {
    SetConsoleCtrlHandler(on_stop_signal, FALSE);
}

void os_ignore_write_signals(void) { // Windows has none
}

bool os_stop_was_asked(void) {
    return asked_at != 0;
}

char *os_program_directory(void) {
    char *path = windows_module_path(NULL);
    char *directory = path ? os_real_directory(path) : NULL;
    free(path);
    return directory;
}
