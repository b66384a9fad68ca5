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

static dvec3 as_place(dvec3 value, const void *dimensions) {
    return dvec3_of(value.x, value.y, *(const int *)dimensions == 2 ? 0 : value.z);
}

static dvec3 as_angles(dvec3 degrees, const void *dimensions) {
    return vscale(*(const int *)dimensions == 2 ? dvec3_of(0, 0, degrees.z) : degrees,
                  radians_per_degree);
}

static bool make_tracks(trajectory *path, silt_error *error) {
    const silt_motion *motion = &path->motion;
    silt_value_keyframe *keys = allocate_or_fail(motion->keyframe_count, sizeof *keys, error);
    silt_animation animation = {sizeof animation, SILT_EASE_LINEAR, keys, motion->keyframe_count,
                                motion->loop};
    bool made = keys != NULL;
    for (int turns = 0; made && turns < 2; turns++) {
        for (uint32_t k = 0; k < motion->keyframe_count; k++) {
            const silt_keyframe *key = &motion->keyframes[k];
            const float *value = turns ? key->rotation : key->position;
            keys[k].time = key->time;
            for (int axis = 0; axis < 3; axis++) { // in 2D, one that is not used may be anything
                keys[k].value[axis] = isfinite(value[axis]) ? value[axis] : 0;
            }
        }
        made = track_create(turns ? &path->rotation : &path->position, &animation,
                            turns ? as_angles : as_place, &path->dimensions, error);
    }
    free(keys);
    return made;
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
    return (path->motion.keyframes || silt_out_of_memory(error)) &&
           (!motion->keyframe_count || make_tracks(path, error));
}

bool trajectory_has_key(const char *key) {
    return strcmp(key, "position") == 0 || strcmp(key, "rotation") == 0;
}

bool trajectory_animate(trajectory *path, const char *key, const silt_animation *animation,
                        double now, silt_error *error) {
    bool turns = strcmp(key, "rotation") == 0;
    track *own = turns ? &path->rotation : &path->position;
    if (!animation) {
        if (own->count) {
            own->keys[0].value = track_at(own, now - path->began);
            *own = (track){.keys = own->keys, .count = 1};
        }
        return true;
    }
    track made;
    if (!track_create(&made, animation, turns ? as_angles : as_place, &path->dimensions, error)) {
        return false;
    }
    track_free(own);
    *own = made;
    path->by_hand = path->pending = false;
    return true;
}

void trajectory_free(trajectory *path) {
    free((void *)path->motion.keyframes);
    track_free(&path->position);
    track_free(&path->rotation);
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

static pose advanced(pose from, dvec3 velocity, dvec3 spin, double seconds) {
    return (pose){vadd(from.position, vscale(velocity, seconds)),
                  qmul(from_rotation_vector(vscale(spin, seconds)), from.rotation)};
}

// With these values of whichever tracks it has.
static pose pose_with(const trajectory *path, double time, dvec3 position, dvec3 angles) {
    const silt_motion *motion = &path->motion;
    pose steady = advanced(pose_in(path->dimensions, motion->position, motion->rotation),
                           place_in(path->dimensions, motion->velocity),
                           angles_in(path->dimensions, motion->spin), time - path->began);
    steady.position = path->position.count ? position : steady.position;
    steady.rotation = path->rotation.count ? from_euler(angles) : steady.rotation;
    return steady;
}

static dvec3 value_of(const track *curve, double time) {
    return curve->count ? track_at(curve, time) : (dvec3){0};
}

pose trajectory_at(const trajectory *path, double time) {
    if (path->by_hand) {
        if (path->pending || time >= path->glide.end) {
            return path->pending ? path->from : path->to;
        }
        step_motion glide =
            motion_between(path->from, path->to, path->glide.end - path->glide.start);
        return advanced(path->from, glide.velocity, glide.spin, time - path->glide.start);
    }
    return pose_with(path, time, value_of(&path->position, time - path->began),
                     value_of(&path->rotation, time - path->began));
}

step_motion motion_between(pose from, pose to, double seconds) {
    double rate = seconds > 0 ? 1 / seconds : 0;
    dvec3 angle = to_rotation_vector(qmul(to.rotation, conjugate(from.rotation)));
    return (step_motion){to, vscale(vsub(to.position, from.position), rate),
                         vscale(angle, length(angle) > 1e-14 ? rate : 0)};
}

// If it jumps, `landing` becomes the pose that it goes on from.
static bool find_jump(const trajectory *path, interval step, pose *landing) {
    const track *const tracks[] = {&path->position, &path->rotation};
    dvec3 before[2] = {0};
    dvec3 after[2] = {0};
    bool leaps = false;
    for (size_t k = 0; k < 2 && !path->by_hand; k++) {
        leaps |= tracks[k]->count &&
                 track_leaps(tracks[k], counted_from(step, path->began), &before[k], &after[k]);
    }
    if (!leaps) {
        return false;
    }
    *landing = pose_with(path, step.start, after[0], after[1]);
    step_motion leap =
        motion_between(pose_with(path, step.start, before[0], before[1]), *landing, 1);
    return length(leap.velocity) > 0 || length(leap.spin) > 1e-6;
}

bool trajectory_jumps(const trajectory *path, interval step) {
    pose landing;
    return find_jump(path, step, &landing);
}

step_motion trajectory_through(const trajectory *path, interval step) {
    pose from;
    if (!find_jump(path, step, &from)) {
        from = trajectory_at(path, step.start);
    }
    return motion_between(from, trajectory_at(path, step.end), step.end - step.start);
}

// Turns about three axes together are no faster than their sum.
static double total_turn(dvec3 angles) {
    return fabs(angles.x) + fabs(angles.y) + fabs(angles.z);
}

void trajectory_limits(const trajectory *path, interval frame, double *speed, double *spin) {
    *speed = *spin = 0;
    if (path->by_hand) {
        step_motion glide = trajectory_through(path, frame);
        *speed = length(glide.velocity);
        *spin = length(glide.spin);
    } else {
        interval own = counted_from(frame, path->began);
        *speed = path->position.count ? track_top_rate(&path->position, own, length)
                                      : length(place_in(path->dimensions, path->motion.velocity));
        *spin = path->rotation.count ? track_top_rate(&path->rotation, own, total_turn)
                                     : length(angles_in(path->dimensions, path->motion.spin));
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
