#include "trajectory.h"

#include <stdlib.h>

static const double radians_per_degree = M_PI / 180;

static dvec3 place_in(int dimensions, const float v[3]) {
    return dvec3_of(v[0], v[1], dimensions == 2 ? 0 : v[2]);
}

static dvec3 angles_in(int dimensions, const float degrees[3]) {
    return vscale(dimensions == 2 ? dvec3_of(0, 0, degrees[2]) : from_floats(degrees),
                  radians_per_degree);
}

static pose pose_in(int dimensions, const float position[3], const float rotation[3]) {
    return (pose){place_in(dimensions, position), from_euler(angles_in(dimensions, rotation))};
}

static bool is_finite(int dimensions, const float vector[3], const float angles[3]) {
    return isfinite(length(place_in(dimensions, vector)) + length(angles_in(dimensions, angles)));
}

static const char *fault_of(const silt_motion *motion, int dimensions) {
    if (!is_finite(dimensions, motion->position, motion->rotation) ||
        !is_finite(dimensions, motion->velocity, motion->spin)) {
        return "position, rotation, velocity and spin must be finite";
    }
    const silt_keyframe *keys = motion->keyframes;
    if (motion->keyframe_count && !keys) {
        return "there is a count of keyframes, but no keyframes";
    }
    for (uint32_t k = 0; k < motion->keyframe_count; k++) {
        if (!isfinite(keys[k].time) || !is_finite(dimensions, keys[k].position, keys[k].rotation)) {
            return "keyframes must be finite";
        }
        if (k > 0 && keys[k].time <= keys[k - 1].time) {
            return "each keyframe must be later than the one before";
        }
    }
    return NULL;
}

bool trajectory_create(trajectory *path, const silt_motion *motion, int dimensions, double began,
                       silt_error *error) {
    *path = (trajectory){.dimensions = dimensions, .began = began};
    if (!no_fault(fault_of(motion, dimensions), error)) {
        return false;
    }
    path->motion = *motion;
    path->motion.loop = motion->loop && motion->keyframe_count > 1;
    path->motion.keyframes =
        duplicate(motion->keyframes, motion->keyframe_count, sizeof(silt_keyframe));
    return path->motion.keyframes || silt_out_of_memory(error);
}

void trajectory_free(trajectory *path) {
    free((void *)path->motion.keyframes);
}

static bool same_floats(const float a[3], const float b[3]) {
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

bool trajectory_equal(const trajectory *a, const trajectory *b) {
    const silt_motion *p = &a->motion;
    const silt_motion *q = &b->motion;
    bool same = same_floats(p->position, q->position) && same_floats(p->rotation, q->rotation) &&
                same_floats(p->velocity, q->velocity) && same_floats(p->spin, q->spin) &&
                p->loop == q->loop && p->keyframe_count == q->keyframe_count;
    for (uint32_t k = 0; same && k < p->keyframe_count; k++) {
        same = p->keyframes[k].time == q->keyframes[k].time &&
               same_floats(p->keyframes[k].position, q->keyframes[k].position) &&
               same_floats(p->keyframes[k].rotation, q->keyframes[k].rotation);
    }
    return same;
}

bool trajectory_move(trajectory *path, pose now, const float position[3], const float rotation[3],
                     silt_error *error) {
    if (!is_finite(path->dimensions, position, rotation)) {
        return silt_fail(error, SILT_ERROR_INPUT, "position and rotation must be finite");
    }
    path->by_hand = path->pending = true;
    path->from = now;
    path->to = pose_in(path->dimensions, position, rotation);
    return true;
}

void trajectory_hold(trajectory *path, pose now) {
    path->by_hand = true;
    path->pending = false;
    path->from = path->to = now;
}

void trajectory_start_velocity(const trajectory *path, dvec3 *velocity, dvec3 *spin) {
    *velocity = place_in(path->dimensions, path->motion.velocity);
    *spin = angles_in(path->dimensions, path->motion.spin);
}

bool trajectory_begin_frame(trajectory *path, interval frame) {
    bool glides = path->pending;
    path->glide = glides ? frame : path->glide;
    path->pending = false;
    return glides;
}

// How many whole loops have been played by this time.
static double laps_at(const trajectory *path, double time) {
    const silt_motion *motion = &path->motion;
    if (!motion->loop || path->by_hand) {
        return 0;
    }
    double first = motion->keyframes[0].time;
    double period = motion->keyframes[motion->keyframe_count - 1].time - first;
    return floor(fmax(time - path->began - first, 0) / period);
}

static double keyframe_time(const trajectory *path, double time) {
    const silt_keyframe *keys = path->motion.keyframes;
    double period = keys[path->motion.keyframe_count - 1].time - keys[0].time;
    return time - path->began - laps_at(path, time) * period;
}

// The last keyframe that is not after this time, or else the first.
static uint32_t keyframe_at(const trajectory *path, double time) {
    uint32_t low = 0;
    for (uint32_t high = path->motion.keyframe_count - 1; low < high;) {
        uint32_t middle = high - (high - low) / 2;
        if (path->motion.keyframes[middle].time <= time) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    return low;
}

static pose keyframed_pose(const trajectory *path, double time) {
    int dimensions = path->dimensions;
    uint32_t k = keyframe_at(path, time);
    const silt_keyframe *a = &path->motion.keyframes[k];
    const silt_keyframe *b = k + 1 < path->motion.keyframe_count ? a + 1 : a;
    double share = b == a ? 0 : fmax(time - a->time, 0) / (b->time - a->time);
    return (pose){
        vlerp(place_in(dimensions, a->position), place_in(dimensions, b->position), share),
        from_euler(
            vlerp(angles_in(dimensions, a->rotation), angles_in(dimensions, b->rotation), share))};
}

static pose advanced(pose from, dvec3 velocity, dvec3 spin, double seconds) {
    return (pose){vadd(from.position, vscale(velocity, seconds)),
                  qmul(from_rotation_vector(vscale(spin, seconds)), from.rotation)};
}

pose trajectory_at(const trajectory *path, double time) {
    const silt_motion *motion = &path->motion;
    if (path->by_hand) {
        if (path->pending || time >= path->glide.end) {
            return path->pending ? path->from : path->to;
        }
        step_motion glide =
            motion_between(path->from, path->to, path->glide.end - path->glide.start);
        return advanced(path->from, glide.velocity, glide.spin, time - path->glide.start);
    }
    if (motion->keyframe_count) {
        return keyframed_pose(path, keyframe_time(path, time));
    }
    return advanced(pose_in(path->dimensions, motion->position, motion->rotation),
                    place_in(path->dimensions, motion->velocity),
                    angles_in(path->dimensions, motion->spin), time - path->began);
}

step_motion motion_between(pose from, pose to, double seconds) {
    double rate = seconds > 0 ? 1 / seconds : 0;
    dvec3 angle = to_rotation_vector(qmul(to.rotation, conjugate(from.rotation)));
    return (step_motion){to, vscale(vsub(to.position, from.position), rate),
                         vscale(angle, length(angle) > 1e-14 ? rate : 0)};
}

bool trajectory_jumps(const trajectory *path, interval step) {
    if (laps_at(path, step.start) == laps_at(path, step.end)) {
        return false;
    }
    step_motion back =
        motion_between(keyframed_pose(path, INFINITY), keyframed_pose(path, -INFINITY), 1);
    return length(back.velocity) > 0 || length(back.spin) > 1e-6;
}

step_motion trajectory_through(const trajectory *path, interval step) {
    pose from = trajectory_jumps(path, step) ? keyframed_pose(path, -INFINITY)
                                             : trajectory_at(path, step.start);
    return motion_between(from, trajectory_at(path, step.end), step.end - step.start);
}

static void keyframed_limits(const trajectory *path, interval frame, double *speed, double *spin) {
    const silt_keyframe *keys = path->motion.keyframes;
    int dimensions = path->dimensions;
    bool wraps = laps_at(path, frame.start) != laps_at(path, frame.end);
    double end = wraps ? INFINITY : keyframe_time(path, frame.end);
    for (uint32_t k = wraps ? 0 : keyframe_at(path, keyframe_time(path, frame.start));
         k + 1 < path->motion.keyframe_count && keys[k].time < end; k++) {
        const silt_keyframe *a = &keys[k];
        const silt_keyframe *b = a + 1;
        dvec3 travel = vsub(place_in(dimensions, b->position), place_in(dimensions, a->position));
        dvec3 turn = vsub(angles_in(dimensions, b->rotation), angles_in(dimensions, a->rotation));
        *speed = fmax(*speed, length(travel) / (b->time - a->time));
        *spin = fmax(*spin, (fabs(turn.x) + fabs(turn.y) + fabs(turn.z)) / (b->time - a->time));
    }
}

void trajectory_limits(const trajectory *path, interval frame, double *speed, double *spin) {
    *speed = *spin = 0;
    if (path->by_hand) {
        step_motion glide = trajectory_through(path, frame);
        *speed = length(glide.velocity);
        *spin = length(glide.spin);
    } else if (path->motion.keyframe_count) {
        keyframed_limits(path, frame, speed, spin);
    } else {
        *speed = length(place_in(path->dimensions, path->motion.velocity));
        *spin = length(angles_in(path->dimensions, path->motion.spin));
    }
}

gpu_transform motion_transform(step_motion through, uint32_t id, bool flag) {
    gpu_transform row = {.id = id, .flag = flag, .rotation[3] = (float)through.end.rotation.w};
    to_floats(through.end.position, row.position);
    to_floats(through.end.rotation.v, row.rotation);
    to_floats(through.velocity, row.velocity);
    to_floats(through.spin, row.spin);
    return row;
}

void archive_pose(archive *file, pose *at) {
    archive_numbers(file, at->position.at, 3);
    archive_numbers(file, at->rotation.v.at, 3);
    archive_numbers(file, &at->rotation.w, 1);
}

void archive_trajectory(archive *file, trajectory *path) {
    archive_numbers(file, &path->began, 1);
    archive_flag(file, &path->by_hand);
    archive_flag(file, &path->pending);
    archive_pose(file, &path->from);
    archive_pose(file, &path->to);
    archive_numbers(file, &path->glide.start, 1);
    archive_numbers(file, &path->glide.end, 1);
}
