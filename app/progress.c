#include "progress.h"

#include "base/os/process.h"

#include <math.h>

progress progress_start(uint32_t first, uint32_t total, bool quiet) {
    return (progress){.quiet = quiet,
                      .terminal = os_stderr_is_terminal(),
                      .first = first,
                      .done = first + 1,
                      .total = total,
                      .started = os_seconds(),
                      .shown = -INFINITY};
}

static void show(progress *meter, double share) {
    double now = os_seconds();
    // The first frame takes no step, so it says nothing of the pace.
    double stepped = meter->done - meter->first - 1 + share;
    if (meter->quiet || !(stepped > 0) || now - meter->shown < (meter->terminal ? 0.2 : 5)) {
        return;
    }
    meter->shown = now;
    char part[32] = "";
    if (share > 0) {
        snprintf(part, sizeof part, " and %.0f%% of the next", floor(100 * share));
    }
    double rate = stepped / (now - meter->started);
    long long left = llround((meter->total - meter->done - share) / rate);
    fprintf(stderr, "%sframe %u of %u%s, %.*f a second, %lld:%02lld left%s",
            meter->terminal ? "\r" : "", meter->done, meter->total, part, rate < 1 ? 3 : 1, rate,
            left / 60, left % 60, meter->terminal ? "\033[K" : "\n");
}

void progress_update(progress *meter, uint32_t done) {
    meter->done = done;
    show(meter, 0);
}

void progress_within_frame(progress *meter, double share, double seconds) {
    if (seconds > 1) {
        show(meter, share);
    }
}

double progress_end(const progress *meter) {
    if (meter->terminal && !meter->quiet) {
        fputs("\r\033[K", stderr);
    }
    return os_seconds() - meter->started;
}
