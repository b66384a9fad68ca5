// Running programs as a user would, in the test's scratch directory.
#pragma once

#include "harness.h"

#include <sys/types.h>

extern const char *output; // both streams of the last run

// `arguments` ends with NULL. The program ends with the test, even if that fails.
pid_t start_program(const char *log, const char *const *arguments);
int finish_program(pid_t child); // its exit status, or -1 after a signal
int run_program(const char *const *arguments);

#define START(log, ...) start_program(log, (const char *[]){__VA_ARGS__, NULL})
#define RUN(status, ...)                                                                           \
    CHECK(run_program((const char *[]){__VA_ARGS__, NULL}) == (status), "%s", output)
#define SILT(status, ...) RUN(status, build_path("silt"), __VA_ARGS__)

const char *repository_path(const char *name);
// These take names in the scratch directory.
bool exists(const char *name);
const char *text_of(const char *name); // "" if there is none
bool same_files(const char *a, const char *b);
// Waits until the file exists and has this text. It fails if the program ends first.
void await_file(pid_t child, const char *name, const char *part);
// Copies the template plugin to `mine`, and builds it as a third party would.
void build_template(void);
void watch_template(void); // and gives the fixture a registry that watches it
int reload(void);          // how many groups were reloaded, or -1 on failure
// Replaces the first `old` in a file.
void edit_scratch(const char *name, const char *old, const char *replacement);
// For a program with a window. Closing the display unloads Mesa, whose memory then looks leaked,
// and has no module by which to suppress it.
void excuse_mesas_leaks(void);
