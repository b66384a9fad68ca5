// Progress and time left, on stderr: one line that is rewritten, or in a log a line now and then.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct progress {
    bool quiet, terminal;
    uint32_t first, done, total;
    double started, shown;
} progress;

progress progress_start(uint32_t first, uint32_t total, bool quiet);
void progress_update(progress *meter, uint32_t done);
// Shows the share that is done of the next frame, once that has taken a while.
void progress_within_frame(progress *meter, double share, double seconds);
// Clears the line, and returns the seconds since the start.
double progress_end(const progress *meter);
