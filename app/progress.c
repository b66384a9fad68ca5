#include "progress.h"

#include "base/os/process.h"

#include <math.h>

progress progress_start(uint32_t first, uint32_t total, bool quiet) {
    return (progress){quiet, os_stderr_is_terminal(), first, total, os_seconds(), -INFINITY};
}

void progress_update(progress *meter, uint32_t done) {
    double now = os_seconds();
    // The first frame takes no step, so it says nothing of the pace.
    if (meter->quiet || done < meter->first + 2 ||
        now - meter->shown < (meter->terminal ? 0.2 : 5)) {
        return;
    }
    meter->shown = now;
    double rate = (done - meter->first - 1) / (now - meter->started);
    long left = lround((meter->total - done) / rate);
    fprintf(stderr, "%sframe %u of %u, %.1f a second, %ld:%02ld left%s",
            meter->terminal ? "\r" : "", done, meter->total, rate, left / 60, left % 60,
            meter->terminal ? "\033[K" : "\n");
}

double progress_end(const progress *meter) {
    if (meter->terminal && !meter->quiet) {
        fputs("\r\033[K", stderr);
    }
    return os_seconds() - meter->started;
}
