#include "throttle.h"

#include "base/os/process.h"

static const double BATCH_SECONDS = 0.02;
enum { LARGEST_BATCH = 32 }; // or a sudden slow spell would be slow to show

bool gpu_throttle_step(gpu_context *gpu, gpu_throttle *throttle) {
    if (throttle->done++ < throttle->batch) {
        return false;
    }
    gpu_fence before = throttle->fence;
    throttle->fence = NULL;
    gpu_fence_set(gpu, &throttle->fence);
    gpu_fence_wait(gpu, before);
    gpu_fence_free(gpu, &before);

    double now = os_seconds();
    bool quick = now - throttle->began < BATCH_SECONDS;
    throttle->batch =
        quick ? gpu_min(2 * throttle->batch + 1, LARGEST_BATCH - 1) : throttle->batch / 2;
    throttle->began = now;
    throttle->done = 0;
    return true;
}
