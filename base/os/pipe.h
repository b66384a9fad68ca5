// Another program, fed through its standard input. No shell is involved.
#pragma once

#include "output.h"

typedef struct os_pipe {
    intptr_t process; // 0 if none is running
    intptr_t input;
    FILE *messages;
} os_pipe;

// The path by which a program that is handed `output` can open it, though it may have no name yet.
const char *os_pipe_output_path(const os_output *output);
// `arguments` ends with NULL. Returns 0, or an errno.
int os_pipe_open(os_pipe *program, const char *const *arguments, const os_output *output);
bool os_pipe_write(os_pipe *program, const void *data, size_t size);
// Ends its input and waits. Returns whether it succeeded, and copies the start of what it printed.
bool os_pipe_close(os_pipe *program, char *printed, size_t size);
