// What a program asks of the operating system.
#pragma once

#include "base/text.h"

// The first call of `main`. From now on the arguments, and what is printed, are UTF-8.
void os_start_program(int *count, char ***arguments);
void os_add_variable(text *value, const char *name); // of the environment, if it is set
double os_seconds(void);                             // from an arbitrary start
bool os_stderr_is_terminal(void);
// From now on Ctrl-C, SIGTERM and a hang-up only ask it to stop. Ctrl-C again, a while later, kills
// it.
void os_catch_stop_signals(void);
void os_release_stop_signals(void); // they act as they did before
bool os_stop_was_asked(void);
// From now on a closed pipe, or the limit on a file's size, only fails the write that meets it.
void os_ignore_write_signals(void);
char *os_program_directory(void); // to be freed; NULL if it cannot be told
