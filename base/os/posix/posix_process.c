#include "base/os/process.h"

#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

// NOLINTNEXTLINE(readability-non-const-parameter): Windows changes them
void os_start_program(int *count, char ***arguments) {
    (void)count, (void)arguments;
}

void os_add_variable(text *value, const char *name) {
    const char *found = getenv(name);
    if (found) {
        text_add(value, "%s", found);
    }
}

double os_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

bool os_stderr_is_terminal(void) {
    return isatty(STDERR_FILENO);
}

static volatile sig_atomic_t asked_at; // in seconds, from 1

// Some programs send a signal twice at once, to a process and to its group.
static void on_stop_signal(int number) {
    sig_atomic_t now = 1 + (sig_atomic_t)os_seconds();
    if (number == SIGINT && asked_at && now > asked_at + 1) {
        signal(SIGINT, SIG_DFL);
        raise(SIGINT);
    }
    asked_at = asked_at ? asked_at : now;
}

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};
static struct sigaction earlier_actions[SILT_COUNT(stop_signals)];

void os_catch_stop_signals(void) {
    for (size_t i = 0; i < SILT_COUNT(stop_signals); i++) {
        sigaction(stop_signals[i], NULL, &earlier_actions[i]);
        bool under_nohup = stop_signals[i] == SIGHUP && earlier_actions[i].sa_handler == SIG_IGN;
        if (!under_nohup) {
            struct sigaction action = {.sa_handler = on_stop_signal, .sa_flags = SA_RESTART};
            sigaction(stop_signals[i], &action, NULL);
        }
    }
}

void os_release_stop_signals(void) {
    for (size_t i = 0; i < SILT_COUNT(stop_signals); i++) {
        sigaction(stop_signals[i], &earlier_actions[i], NULL);
    }
}

void os_ignore_write_signals(void) {
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

bool os_stop_was_asked(void) {
    return asked_at != 0;
}
