#include "base/os/pipe.h"

#include "base/text.h"
#include "win32.h"

#include <fcntl.h>
#include <io.h>
#include <stdlib.h>

const char *os_pipe_output_path(const os_output *output) {
    return output->temporary[0] ? output->temporary : output->path;
}

// A program splits its own command line. There, backslashes count double only before a quote.
static void add_quoted(text *line, const char *argument) {
    text_add(line, "%s\"", line->length ? " " : "");
    for (const char *c = argument; *c; c++) {
        char after = c[strspn(c, "\\")];
        bool escaped = *c == '"' || (*c == '\\' && (after == '"' || !after));
        text_add(line, "%s%c", escaped ? "\\" : "", *c);
    }
    text_add(line, "\"");
}

static wchar_t *command_line(const char *const *arguments) {
    text line = {0};
    for (; *arguments; arguments++) {
        add_quoted(&line, *arguments);
    }
    wchar_t *wide = line.failed ? NULL : windows_widen(text_get(&line));
    text_free(&line);
    return wide;
}

// Beside this program, or on the PATH. Left to itself, Windows would try the current directory,
// which may have come with the scene.
static bool find_program(const char *name, wchar_t found[WIDE_PATH_MAX]) {
    wchar_t own[WIDE_PATH_MAX] = L"";
    GetModuleFileNameW(NULL, own, WIDE_PATH_MAX - 1);
    wchar_t *last = wcsrchr(own, L'\\');
    *(last ? last : own) = L'\0';
    wchar_t *wide = windows_widen(name);
    wchar_t *listed = windows_variable(L"PATH");
    const wchar_t *places[] = {own, listed};
    DWORD length = 0;
    for (size_t i = 0; wide && length == 0 && i < SILT_COUNT(places); i++) {
        if (places[i] && places[i][0]) {
            length = SearchPathW(places[i], wide, L".exe", WIDE_PATH_MAX, found, NULL);
        }
    }
    free(listed);
    free(wide);
    errno = ENOENT;
    return length > 0 && length < WIDE_PATH_MAX;
}

// Windows' tmpfile needs the right to write at the top of the drive.
static FILE *open_messages(void) {
    char path[OS_PATH_MAX];
    wchar_t wide[WIDE_PATH_MAX];
    return windows_temporary_path("silt-", ".txt", path) && windows_path(path, wide)
               ? _wfopen(wide, L"w+bTD")
               : NULL;
}

// It inherits these two handles and no others, or two programs would hold each other's pipes open.
// It has a hidden console of its own, so that it finishes its file after Ctrl-C in this one.
static HANDLE start(const wchar_t *path, wchar_t *line, HANDLE input, HANDLE messages) {
    HANDLE inherited[] = {input, messages};
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, 1, 0, &size);
    STARTUPINFOEXW startup = {.StartupInfo = {.cb = sizeof startup,
                                              .dwFlags = STARTF_USESTDHANDLES,
                                              .hStdInput = input,
                                              .hStdOutput = messages,
                                              .hStdError = messages},
                              .lpAttributeList = malloc(size)};
    PROCESS_INFORMATION child = {0};
    errno = ENOMEM;
    if (startup.lpAttributeList &&
        InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size)) {
        if (SetHandleInformation(input, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) &&
            UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                      inherited, sizeof inherited, NULL, NULL) &&
            CreateProcessW(path, line, NULL, NULL, TRUE,
                           CREATE_NO_WINDOW | CREATE_NEW_PROCESS_GROUP |
                               EXTENDED_STARTUPINFO_PRESENT,
                           NULL, NULL, &startup.StartupInfo, &child)) {
            CloseHandle(child.hThread);
        } else {
            windows_fail();
        }
        DeleteProcThreadAttributeList(startup.lpAttributeList);
    }
    free(startup.lpAttributeList);
    return child.hProcess;
}

// NOLINTBEGIN(performance-no-int-to-ptr): an os_pipe and the C library keep handles as numbers
int os_pipe_open(os_pipe *program, const char *const *arguments, const os_output *output) {
    (void)output; // it has a name
    *program = (os_pipe){0};
    wchar_t path[WIDE_PATH_MAX];
    if (!find_program(arguments[0], path)) {
        return errno;
    }
    errno = ENOMEM;
    wchar_t *line = command_line(arguments);
    FILE *messages = line ? open_messages() : NULL;
    HANDLE theirs = NULL;
    HANDLE ours = NULL;
    bool piped = messages && (CreatePipe(&theirs, &ours, NULL, 1 << 20) || windows_fail());
    HANDLE process =
        piped ? start(path, line, theirs, (HANDLE)_get_osfhandle(fileno(messages))) : NULL;
    int cause = process ? 0 : errno;
    if (piped) {
        CloseHandle(theirs);
    }
    if (piped && !process) {
        CloseHandle(ours);
    }
    if (process) {
        *program = (os_pipe){(intptr_t)process, (intptr_t)ours, messages};
    } else if (messages) {
        fclose(messages);
    }
    free(line);
    return cause;
}

bool os_pipe_write(os_pipe *program, const void *data, size_t size) {
    DWORD written = 0;
    for (size_t done = 0; done < size; done += written) {
        DWORD piece = (DWORD)(size - done < 1 << 20 ? size - done : 1 << 20);
        if (!WriteFile((HANDLE)program->input, (const char *)data + done, piece, &written, NULL)) {
            return false;
        }
    }
    return true;
}

bool os_pipe_close(os_pipe *program, char *printed, size_t size) {
    DWORD status = 1;
    CloseHandle((HANDLE)program->input);
    WaitForSingleObject((HANDLE)program->process, INFINITE);
    GetExitCodeProcess((HANDLE)program->process, &status);
    CloseHandle((HANDLE)program->process);
    rewind(program->messages);
    size_t length = fread(printed, 1, size - 1, program->messages);
    while (length > 0 && (printed[length - 1] == '\n' || printed[length - 1] == '\r')) {
        length--;
    }
    printed[length] = '\0';
    fclose(program->messages);
    *program = (os_pipe){0};
    return status == 0;
}
// NOLINTEND(performance-no-int-to-ptr)
