// What the command asks of the operating system.
#ifndef BASE_PROCESS_H
#define BASE_PROCESS_H

#include <silt/io.h>

double os_seconds(void); // from an arbitrary start
bool os_stderr_is_terminal(void);
// From now on Ctrl-C, SIGTERM and a hang-up only ask it to stop. Ctrl-C again, a while later, kills
// it.
void os_catch_stop_signals(void);
bool os_stop_was_asked(void);
uint64_t os_file_size(const char *path); // 0 if there is none
bool os_exists(const char *path);
bool os_is_directory(const char *path);
bool os_make_temporary_directory(char path[SILT_PATH_MAX], silt_error *error);
bool os_same_file(const char *a, const char *b);
// A number that changes whenever the file does; 0 if there is none.
uint64_t os_file_stamp(const char *path);
// Calls `visit` with each scene in a directory of the data that was built or installed with the
// command, in alphabetical order. Returns how many there were.
size_t os_each_shared_scene(const char *directory, void (*visit)(void *user, const char *path),
                            void *user);

#endif
