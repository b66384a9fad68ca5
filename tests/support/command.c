#include "command.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

const char *output;

pid_t start_program(const char *log, const char *const *arguments) {
    const char *directory = scratch_path("");
    int file = open(scratch_path(log), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    pid_t child = file >= 0 ? fork() : -1;
    if (child == 0) {
        if (prctl(PR_SET_PDEATHSIG, SIGTERM) == 0 && chdir(directory) == 0 && dup2(file, 1) == 1 &&
            dup2(file, 2) == 2) {
            execvp(arguments[0], (char **)arguments);
        }
        _exit(127);
    }
    CHECK(child > 0, "cannot start %s", arguments[0]);
    close(file);
    return child;
}

const char *text_of(const char *name) {
    const char *text = read_whole_file(scratch_path(name), NULL);
    return text ? text : "";
}

int finish_program(pid_t child) {
    int status = 0;
    REQUIRE(waitpid(child, &status, 0) == child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

int run_program(const char *const *arguments) {
    int status = finish_program(start_program("run", arguments));
    output = text_of("run");
    return status;
}

const char *repository_path(const char *name) {
    char path[SILT_PATH_MAX];
    CHECK(realpath(name, path), "%s is missing; run the tests from the repository's root", name);
    return test_format("%s", path);
}

bool exists(const char *name) {
    return access(scratch_path(name), F_OK) == 0;
}

bool same_files(const char *a, const char *b) {
    size_t sizes[2] = {0};
    const char *first = read_whole_file(scratch_path(a), &sizes[0]);
    const char *second = read_whole_file(scratch_path(b), &sizes[1]);
    return first && second && sizes[0] == sizes[1] && memcmp(first, second, sizes[0]) == 0;
}

void await_file(pid_t child, const char *name, const char *part) {
    while (!exists(name) || !strstr(text_of(name), part)) {
        CHECK(waitpid(child, NULL, WNOHANG) == 0, "%s never had '%s': %s", name, part,
              text_of("log"));
        usleep(20000);
    }
}

void build_template(void) {
    if (!exists("mine")) {
        RUN(0, "cp", "-r", repository_path("plugins/template"), "mine");
    }
    setenv("PKG_CONFIG_PATH", build_path("lib/pkgconfig"), 1);
    unsetenv("MAKEFLAGS");
    RUN(0, "make", "-B", "-C", "mine", "CFLAGS=-O0");
}

void edit_scratch(const char *name, const char *old, const char *replacement) {
    const char *text = text_of(name);
    const char *found = strstr(text, old);
    CHECK(found, "%s has no '%s'", name, old);
    usleep(20000); // files' times are coarse
    write_scratch(
        name, test_format("%.*s%s%s", (int)(found - text), text, replacement, found + strlen(old)));
}

void excuse_mesas_leaks(void) {
    setenv("LSAN_OPTIONS", "detect_leaks=0", 1);
}

void watch_template(void) {
    build_template();
    silt_registry_destroy(fx.registry);
    fx.registry = silt_registry_create((const char *[]){scratch_path("mine")}, 1, &fx.error);
    silt_registry_watch(fx.registry);
}

// Files count once they have been seen twice.
int reload(void) {
    size_t counts[2] = {0};
    return silt_world_reload(fx.world, &counts[0], &fx.error) &&
                   silt_world_reload(fx.world, &counts[1], &fx.error)
               ? (int)(counts[0] + counts[1])
               : -1;
}
