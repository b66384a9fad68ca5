// What only a program links, and not a library.
#include "base/os/process.h"

#include "win32.h"

#include <shellapi.h>
#include <stdlib.h>

// On a laptop with two GPUs, NVIDIA's and AMD's drivers give the faster to a program with these.
__declspec(dllexport) DWORD NvOptimusEnablement = 1;
__declspec(dllexport) DWORD AmdPowerXpressRequestHighPerformance = 1;

// The console outlives the program.
static UINT earlier_code_page;
static DWORD earlier_mode;

static void restore_console(void) {
    fflush(NULL);
    SetConsoleOutputCP(earlier_code_page);
    if (earlier_mode) {
        SetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), earlier_mode);
    }
}

static BOOL WINAPI on_kill(DWORD event) {
    (void)event;
    SetConsoleOutputCP(earlier_code_page);
    return FALSE;
}

static void prepare_console(void) {
    earlier_code_page = GetConsoleOutputCP();
    if (!earlier_code_page) {
        return;
    }
    SetConsoleOutputCP(CP_UTF8);
    HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
    if (GetConsoleMode(errors, &earlier_mode)) {
        SetConsoleMode(errors, earlier_mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
    atexit(restore_console);
    SetConsoleCtrlHandler(on_kill, TRUE);
}

void os_start_program(int *count, char ***arguments) {
    static char **converted;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), count);
    bool ok = wide && (converted = calloc((size_t)*count + 1, sizeof *converted));
    for (int i = 0; ok && i < *count; i++) {
        ok = (converted[i] = windows_narrow(wide[i])) != NULL;
    }
    LocalFree(wide);
    if (!ok) {
        fputs("silt: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    *arguments = converted;
    prepare_console();
}
