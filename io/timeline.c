// A checkpoint holds what stepping changes, and not parameters or forces. So stepping on from one
// gives the frames that followed it only until an edit. Older checkpoints can still be shown.
#include "base/allocate.h"
#include "base/os/process.h"

#include <math.h>
#include <silt/timeline.h>

enum { MAX_CHECKPOINTS = 4096 };
enum { PLAYING_PER_SAVE = 20 }; // in times as long as a save takes

typedef struct checkpoint {
    uint32_t frame;
    bool outdated; // by an edit
    size_t size;
    void *state;
} checkpoint;

struct silt_timeline {
    silt_world *world;
    double seconds;
    silt_timeline_info info;
    checkpoint kept[MAX_CHECKPOINTS + 1]; // in order of frame, so the outdated come first

    bool outdated;           // the world is at such a checkpoint
    bool edited, was_edited; // since the last step, and before it
    bool overflowed;         // the last state did not fit
    bool failed;             // a step has, perhaps part way through its frame
    double due;              // when the next may be saved
};

silt_timeline *silt_timeline_create(silt_world *world, double seconds, size_t budget,
                                    silt_error *error) {
    RETURN_IF_NULL(NULL, error, world);
    if (!(seconds > 0 && isfinite(seconds))) {
        silt_fail(error, SILT_ERROR_INPUT, "a frame must last a positive time, not %g s", seconds);
        return NULL;
    }
    silt_timeline *timeline = allocate_or_fail(1, sizeof *timeline, error);
    if (timeline) {
        timeline->world = world;
        timeline->seconds = seconds;
        timeline->info.reached = silt_world_frame(world);
        timeline->info.budget = (double)budget;
    }
    return timeline;
}

static void drop(silt_timeline *timeline, uint32_t index) {
    checkpoint *gone = &timeline->kept[index];
    timeline->info.bytes -= (double)gone->size;
    free(gone->state);
    memmove(gone, gone + 1, (--timeline->info.checkpoints - index) * sizeof *gone);
}

void silt_timeline_destroy(silt_timeline *timeline) {
    while (timeline && timeline->info.checkpoints) {
        drop(timeline, timeline->info.checkpoints - 1);
    }
    free(timeline);
}

const silt_timeline_info *silt_timeline_get_info(silt_timeline *timeline) {
    RETURN_IF_NULL(NULL, NULL, timeline);
    timeline->info.first = silt_timeline_nearest(timeline, 0);
    return &timeline->info;
}

// The last that is not after this frame, or NULL.
static const checkpoint *checkpoint_before(const silt_timeline *timeline, uint32_t frame) {
    uint32_t count = timeline->info.checkpoints;
    while (count > 0 && timeline->kept[count - 1].frame > frame) {
        count--;
    }
    return count ? &timeline->kept[count - 1] : NULL;
}

// The first since the last edit is the only way back to the frames after it.
static bool is_first_since_edit(const silt_timeline *timeline, uint32_t index) {
    return !timeline->kept[index].outdated && (index == 0 || timeline->kept[index - 1].outdated);
}

// The one that leaves the shortest gap, so that the rest stay evenly spread.
static uint32_t least_needed(const silt_timeline *timeline) {
    uint32_t last = timeline->info.checkpoints - 1;
    uint32_t chosen = is_first_since_edit(timeline, last) ? 0 : last;
    uint32_t shortest = UINT32_MAX;
    for (uint32_t i = 1; i < last; i++) {
        uint32_t gap = timeline->kept[i + 1].frame - timeline->kept[i - 1].frame;
        if (gap < shortest && !is_first_since_edit(timeline, i)) {
            chosen = i;
            shortest = gap;
        }
    }
    return chosen;
}

// A state that there is no room for is no failure: the world goes on without it.
static bool save(silt_timeline *timeline, silt_error *error) {
    silt_timeline_info *info = &timeline->info;
    silt_group *group = NULL;
    for (size_t i = 0; (group = silt_world_group(timeline->world, i)); i++) {
        if (!silt_group_stats(group, error)) { // the wait for the frame is not the save's
            return false;
        }
    }
    double began = os_seconds();
    size_t size = 0;
    silt_error cause;
    void *state = silt_world_save(timeline->world, &size, &cause);
    if (!state && cause.code != SILT_ERROR_MEMORY) {
        return silt_fail(error, cause.code, "%s", cause.message);
    }
    void *fitted = state && (double)size <= info->budget ? duplicate(state, size, 1) : NULL;
    silt_free(state);
    timeline->overflowed = !fitted;
    if (fitted) {
        timeline->kept[info->checkpoints++] =
            (checkpoint){.frame = silt_world_frame(timeline->world), .size = size, .state = fitted};
        info->bytes += (double)size;
    }
    while (info->bytes > info->budget || info->checkpoints > MAX_CHECKPOINTS) {
        drop(timeline, least_needed(timeline));
    }
    double now = os_seconds();
    timeline->due = now + PLAYING_PER_SAVE * (now - began);
    return true;
}

// Whether no checkpoint leads to the present frame, though one could.
static bool is_unsaved(const silt_timeline *timeline) {
    const checkpoint *last = checkpoint_before(timeline, UINT32_MAX);
    return (!last || last->outdated) && !timeline->outdated && !timeline->overflowed &&
           !timeline->failed;
}

void silt_timeline_edit(silt_timeline *timeline) {
    RETURN_IF_NULL(, NULL, timeline);
    silt_timeline_info *info = &timeline->info;
    info->reached = silt_world_frame(timeline->world);
    while (info->checkpoints && timeline->kept[info->checkpoints - 1].frame >= info->reached) {
        drop(timeline, info->checkpoints - 1);
    }
    for (uint32_t i = 0; i < info->checkpoints; i++) {
        timeline->kept[i].outdated = true;
    }
    timeline->outdated = false;
    timeline->edited = true;
}

bool silt_timeline_step(silt_timeline *timeline, silt_error *error) {
    RETURN_IF_NULL(false, error, timeline);
    if (timeline->outdated) {
        silt_timeline_edit(timeline);
    }
    uint32_t frame = silt_world_frame(timeline->world);
    const checkpoint *last = checkpoint_before(timeline, UINT32_MAX);
    bool dragged = timeline->edited && timeline->was_edited; // the next edit would outdate it
    bool saves = (is_unsaved(timeline) && !dragged) ||
                 ((!last || last->frame < frame) && os_seconds() >= timeline->due);
    timeline->was_edited = timeline->edited;
    timeline->edited = false;
    if ((saves && !save(timeline, error)) ||
        !silt_world_step(timeline->world, timeline->seconds, error)) {
        timeline->failed = true;
        return false;
    }
    timeline->info.reached += frame == timeline->info.reached;
    return true;
}

// Whether stepping on from where the world is is the shortest way to this frame.
static bool leads_to(const silt_timeline *timeline, uint32_t frame) {
    uint32_t now = silt_world_frame(timeline->world);
    const checkpoint *from = checkpoint_before(timeline, frame);
    return frame == now || (frame > now && !timeline->outdated && (!from || from->frame <= now));
}

uint32_t silt_timeline_nearest(const silt_timeline *timeline, uint32_t frame) {
    RETURN_IF_NULL(0, NULL, timeline);
    const checkpoint *from = checkpoint_before(timeline, frame);
    if (leads_to(timeline, frame) || (from && !from->outdated)) {
        return frame;
    }
    return from                         ? from->frame
           : timeline->info.checkpoints ? timeline->kept[0].frame
                                        : silt_world_frame(timeline->world);
}

bool silt_timeline_seek(silt_timeline *timeline, uint32_t frame, uint32_t max_steps,
                        silt_error *error) {
    RETURN_IF_NULL(false, error, timeline);
    if (is_unsaved(timeline) && !leads_to(timeline, silt_timeline_nearest(timeline, frame))) {
        save(timeline, NULL); // so as to come back, unless this frame has failed
    }
    frame = silt_timeline_nearest(timeline, frame);
    if (!leads_to(timeline, frame)) {
        const checkpoint *from = checkpoint_before(timeline, frame);
        if (!silt_world_restore(timeline->world, from->state, from->size, NULL, NULL, error)) {
            return false;
        }
        timeline->outdated = from->outdated;
        timeline->edited = timeline->was_edited = timeline->failed = false;
    }
    bool going = true;
    for (; going && max_steps > 0 && silt_world_frame(timeline->world) < frame; max_steps--) {
        going = silt_timeline_step(timeline, error);
    }
    return going;
}
