#include "track.h"

#include "allocate.h"

// The world's time is a sum of frames. A step that is due at a frame must not miss it by rounding.
static const double step_slack = 1e-9;

static const char *fault_of(const silt_animation *animation) {
    if (animation->ease > SILT_EASE_STEP || !animation->keyframes || !animation->keyframe_count) {
        return "an animation needs a known ease, and at least one keyframe";
    }
    for (uint32_t k = 0; k < animation->keyframe_count; k++) {
        const silt_value_keyframe *key = &animation->keyframes[k];
        if (!isfinite(key->time + key->value[0] + key->value[1] + key->value[2])) {
            return "keyframes must be finite";
        }
        if (k > 0 && key->time <= key[-1].time) {
            return "each keyframe must be later than the one before";
        }
    }
    return NULL;
}

static double period_of(const track *curve) {
    return curve->keys[curve->count - 1].time - curve->keys[0].time;
}

// That of the line between a key's neighbours. It is 0 at a peak, and at the ends unless a loop
// joins them.
static double slope_at(const track *curve, uint32_t k, int axis) {
    const track_key *keys = curve->keys;
    uint32_t last = curve->count - 1;
    bool is_end = k == 0 || k == last;
    if (is_end && !(curve->loop && keys[0].value.at[axis] == keys[last].value.at[axis])) {
        return 0;
    }
    const track_key *earlier = &keys[is_end ? last - 1 : k - 1];
    const track_key *later = &keys[is_end ? 1 : k + 1];
    double before = keys[k].value.at[axis] - earlier->value.at[axis];
    double after = later->value.at[axis] - keys[k].value.at[axis];
    double seconds = later->time - earlier->time + (is_end ? period_of(curve) : 0);
    return before * after > 0 ? (before + after) / seconds : 0;
}

// One number from a key to the next, as t goes from 0 to 1.
typedef struct segment {
    double from, change, duration;
    double slopes[2]; // against t, if it is smooth
} segment;

// A Hermite cubic is monotone if no slope is over three times its change (Fritsch and Carlson
// 1980).
static segment segment_of(const track *curve, uint32_t k, int axis) {
    const track_key *a = &curve->keys[k];
    const track_key *b = k + 1 < curve->count ? a + 1 : a;
    segment part = {.from = a->value.at[axis],
                    .change =
                        curve->ease == SILT_EASE_STEP ? 0 : b->value.at[axis] - a->value.at[axis],
                    .duration = b->time - a->time};
    for (uint32_t end = 0; end < 2 && curve->ease == SILT_EASE_SMOOTH && b != a; end++) {
        double slope = slope_at(curve, k + end, axis) * part.duration;
        part.slopes[end] = copysign(fmin(fabs(slope), 3 * fabs(part.change)), slope);
    }
    return part;
}

static double share_of(segment part, double elapsed) {
    return part.duration > 0 ? fmax(elapsed, 0) / part.duration : 0;
}

// From key k to this time, which may be before the first key or after the last.
static dvec3 area_after(const track *curve, uint32_t k, double time) {
    dvec3 area;
    double elapsed = time - curve->keys[k].time;
    for (int axis = 0; axis < 3; axis++) {
        segment part = segment_of(curve, k, axis);
        double t = share_of(part, elapsed);
        double rise = curve->ease != SILT_EASE_SMOOTH
                          ? part.change / 2
                          : t * (1 - t / 2) * part.change +
                                (0.5 - t * (2.0 / 3 - t / 4)) * part.slopes[0] -
                                t * (1.0 / 3 - t / 4) * part.slopes[1];
        area.at[axis] = part.from * elapsed + t * t * rise * part.duration;
    }
    return area;
}

bool track_create(track *made, const silt_animation *animation, track_convert_fn *convert,
                  const void *user, silt_error *error) {
    silt_animation known = silt_animation_defaults();
    *made = (track){0};
    if (!silt_read_desc(&known, animation, "silt_animation", error)) {
        return false;
    }
    const char *fault = fault_of(&known);
    if (fault) {
        return no_fault(fault, error);
    }
    track_key *keys = allocate_or_fail(known.keyframe_count, sizeof *keys, error);
    if (!keys) {
        return false;
    }
    *made = (track){keys, known.keyframe_count, known.ease, known.loop && known.keyframe_count > 1};
    for (uint32_t k = 0; k < made->count; k++) {
        const double *given = known.keyframes[k].value;
        dvec3 value = dvec3_of(given[0], given[1], given[2]);
        keys[k].time = known.keyframes[k].time;
        keys[k].value = convert ? convert(value, user) : value;
    }
    for (uint32_t k = 1; k < made->count; k++) {
        keys[k].area = vadd(keys[k - 1].area, area_after(made, k - 1, keys[k].time));
    }
    return true;
}

void track_free(track *curve) {
    free(curve->keys);
    *curve = (track){0};
}

// A moment of a track.
typedef struct cursor {
    double laps;  // the whole loops before it
    double time;  // among the keys
    uint32_t key; // the last that is not after it, or else the first
} cursor;

static cursor locate(const track *curve, double time) {
    cursor at = {.time = time};
    if (curve->loop && isfinite(time)) {
        at.laps = floor(fmax(time - curve->keys[0].time, 0) / period_of(curve));
        at.time -= at.laps * period_of(curve);
    }
    for (uint32_t high = curve->count - 1; at.key < high;) {
        uint32_t middle = high - (high - at.key) / 2;
        if (curve->keys[middle].time <= at.time) {
            at.key = middle;
        } else {
            high = middle - 1;
        }
    }
    return at;
}

static double slack_of(const track *curve) {
    return curve->ease == SILT_EASE_STEP ? step_slack : 0;
}

static dvec3 value_at(const track *curve, cursor at) {
    dvec3 value;
    for (int axis = 0; axis < 3; axis++) {
        segment part = segment_of(curve, at.key, axis);
        double t = share_of(part, at.time - curve->keys[at.key].time);
        value.at[axis] = curve->ease != SILT_EASE_SMOOTH
                             ? part.from + t * part.change
                             : part.from + t * t * (3 - 2 * t) * part.change +
                                   t * (1 - t) * ((1 - t) * part.slopes[0] - t * part.slopes[1]);
        if (curve->ease == SILT_EASE_SMOOTH &&
            part.change != 0) { // it never overshoots, even by rounding
            double to = curve->keys[at.key + 1].value.at[axis];
            value.at[axis] = fmin(fmax(value.at[axis], fmin(part.from, to)), fmax(part.from, to));
        }
    }
    return value;
}

dvec3 track_at(const track *curve, double time) {
    return value_at(curve, locate(curve, time + slack_of(curve)));
}

static dvec3 area_at(const track *curve, double time) {
    cursor at = locate(curve, time);
    return vadd(vadd(curve->keys[at.key].area, area_after(curve, at.key, at.time)),
                vscale(curve->keys[curve->count - 1].area, at.laps));
}

dvec3 track_integral(const track *curve, interval time) {
    return vsub(area_at(curve, time.end), area_at(curve, time.start));
}

static void widen(dvec3 *least, dvec3 *most, dvec3 value) {
    for (int axis = 0; axis < 3; axis++) {
        least->at[axis] = fmin(least->at[axis], value.at[axis]);
        most->at[axis] = fmax(most->at[axis], value.at[axis]);
    }
}

// Each number is monotone between keys.
void track_bounds(const track *curve, interval time, dvec3 *least, dvec3 *most) {
    double start = time.start + slack_of(curve);
    cursor from = locate(curve, start);
    cursor to = locate(curve, fmax(time.end - slack_of(curve), start));
    *least = *most = value_at(curve, from);
    widen(least, most, value_at(curve, to));
    double passed = (to.laps - from.laps) * curve->count + to.key - from.key;
    for (uint32_t k = 1; k <= passed && k <= curve->count; k++) {
        uint32_t key = (from.key + k) % curve->count;
        if (!(curve->ease == SILT_EASE_STEP && curve->loop && key + 1 == curve->count)) {
            widen(least, most, curve->keys[key].value);
        }
    }
}

bool track_changes(const track *curve, interval time) {
    dvec3 least;
    dvec3 most;
    track_bounds(curve, time, &least, &most);
    return length(vsub(most, least)) > 0;
}

// The bounds keep rounding from changing a value that holds still.
dvec3 track_mean(const track *curve, interval time) {
    dvec3 least;
    dvec3 most;
    track_bounds(curve, time, &least, &most);
    dvec3 mean = vscale(track_integral(curve, time), 1 / fmax(time.end - time.start, 1e-300));
    for (int axis = 0; axis < 3; axis++) {
        mean.at[axis] = fmin(fmax(mean.at[axis], least.at[axis]), most.at[axis]);
    }
    return mean;
}

double track_time_of_area(const track *curve, interval time, double area) {
    double wanted = area_at(curve, time.start).x + area;
    for (int halvings = 0; halvings < 26; halvings++) { // past what a float holds of a step
        double middle = (time.start + time.end) / 2;
        *(area_at(curve, middle).x < wanted ? &time.start : &time.end) = middle;
    }
    return time.end;
}

double track_top_rate(const track *curve, interval time, double (*measure)(dvec3)) {
    cursor from = locate(curve, time.start);
    cursor to = locate(curve, time.end);
    bool wraps = from.laps != to.laps;
    double top = 0;
    for (uint32_t k = wraps ? 0 : from.key;
         k + 1 < curve->count && (wraps || curve->keys[k].time < to.time); k++) {
        dvec3 steepest;
        for (int axis = 0; axis < 3; axis++) {
            segment part = segment_of(curve, k, axis);
            steepest.at[axis] =
                fmax(fabs(part.change) * (curve->ease == SILT_EASE_SMOOTH ? 1.5 : 1),
                     fmax(fabs(part.slopes[0]), fabs(part.slopes[1])));
        }
        top = fmax(top, measure(steepest) / (curve->keys[k + 1].time - curve->keys[k].time));
    }
    return top;
}

bool track_leaps(const track *curve, interval time, dvec3 *before, dvec3 *after) {
    *before = *after = track_at(curve, time.start);
    if (curve->ease == SILT_EASE_STEP) {
        *after = track_at(curve, time.end);
    } else if (locate(curve, time.start).laps != locate(curve, time.end).laps) {
        dvec3 first = curve->keys[0].value;
        dvec3 last = curve->keys[curve->count - 1].value;
        if (length(vsub(last, first)) > 0) {
            *before = last;
            *after = first;
        }
    }
    return length(vsub(*after, *before)) > 0;
}
