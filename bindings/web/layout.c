// Tells JavaScript where the members of the public structs lie, and gives it their defaults.
#include <silt/debug.h>
#include <silt/io.h>

typedef struct member {
    const char *type, *name;
    uint32_t type_size, offset, size;
    uint32_t kind; // of it or its elements; see src/structs.ts
} member;

// clang-format off
#define KIND(value) _Generic((value), \
    float: 'f', float *: 'f', double: 'd', double *: 'd', bool: 'b', int: 'i', uint64_t: 'q', \
    const char *: 's', default: 'u')
// clang-format on

// NOLINTBEGIN(bugprone-macro-parentheses,bugprone-sizeof-expression)
#define MEMBER(type, name)                                                                         \
    {                                                                                              \
#type, #name, sizeof(silt_##type), offsetof(silt_##type, name),                            \
            sizeof((silt_##type *)0)->name, KIND(((silt_##type *)0)->name)                         \
    }

#define MOTION(type)                                                                               \
    MEMBER(type, motion.position), MEMBER(type, motion.rotation), MEMBER(type, motion.velocity),   \
        MEMBER(type, motion.spin)

static const member members[] = {
    // clang-format off
    MEMBER(error, code),

    MEMBER(device_desc, backend), MEMBER(device_desc, flags), MEMBER(device_desc, on_shader),

    MEMBER(device_info, vendor), MEMBER(device_info, renderer), MEMBER(device_info, version),
    MEMBER(device_info, software), MEMBER(device_info, max_particles),
    MEMBER(device_info, bytes_in_use), MEMBER(device_info, waits),

    MEMBER(scene_desc, path), MEMBER(scene_desc, overrides), MEMBER(scene_desc, override_count),
    MEMBER(scene_desc, warn), MEMBER(scene_desc, max_particles), MEMBER(scene_desc, max_triangles),
    MEMBER(scene_desc, device), MEMBER(scene_desc, on_input), MEMBER(scene_desc, load_mesh),
    MEMBER(scene_desc, find_solver), MEMBER(scene_desc, load_animation),

    MEMBER(timeline_info, first), MEMBER(timeline_info, reached),
    MEMBER(timeline_info, checkpoints), MEMBER(timeline_info, bytes), MEMBER(timeline_info, budget),

    MEMBER(scene_info, world), MEMBER(scene_info, view), MEMBER(scene_info, fps),
    MEMBER(scene_info, frames),

    MEMBER(world_desc, dimensions), MEMBER(world_desc, min), MEMBER(world_desc, max),
    MEMBER(world_desc, gravity),

    MEMBER(view, width), MEMBER(view, height), MEMBER(view, supersample), MEMBER(view, background),
    MEMBER(view, transparent), MEMBER(view, orthographic), MEMBER(view, position),
    MEMBER(view, target), MEMBER(view, up), MEMBER(view, fov), MEMBER(view, span),
    MEMBER(view, light), MEMBER(view, shadows), MEMBER(view, floor), MEMBER(view, floor_color),
    MEMBER(view, overlay), MEMBER(view, near_plane), MEMBER(view, far_plane), MEMBER(view, fit),
    MEMBER(view, exposure), MEMBER(view, tonemap), MEMBER(view, bloom), MEMBER(view, shutter),
    MEMBER(view, shutter_samples), MEMBER(view, fps), MEMBER(view, position_rate),
    MEMBER(view, target_rate), MEMBER(view, fov_rate), MEMBER(view, span_rate),
    MEMBER(view, environment_exposure), MEMBER(view, environment_rotation),
    MEMBER(view, hide_environment), MEMBER(view, floor_catches_shadows),

    MEMBER(param, name), MEMBER(param, type), MEMBER(param, flags), MEMBER(param, value),
    MEMBER(param, min), MEMBER(param, max), MEMBER(param, unit), MEMBER(param, help),
    MEMBER(param, choices),

    MEMBER(field, name), MEMBER(field, type), MEMBER(field, unit), MEMBER(field, help),

    MEMBER(source, file), MEMBER(source, text),

    MEMBER(stats, count), MEMBER(stats, substeps), MEMBER(stats, mass),
    MEMBER(stats, kinetic_energy), MEMBER(stats, potential_energy), MEMBER(stats, momentum),
    MEMBER(stats, max_speed), MEMBER(stats, min_radius), MEMBER(stats, max_radius),

    MEMBER(mesh_desc, vertex_count), MEMBER(mesh_desc, positions), MEMBER(mesh_desc, face_count),
    MEMBER(mesh_desc, face_sizes), MEMBER(mesh_desc, indices), MEMBER(mesh_desc, uvs),
    MEMBER(mesh_desc, image.file), MEMBER(mesh_desc, image.bytes), MEMBER(mesh_desc, image.size),
    MEMBER(mesh_desc, image.has_others), MEMBER(mesh_desc, colors),

    MEMBER(poses_desc, pose_count), MEMBER(poses_desc, positions),
    MEMBER(poses_desc, fps), MEMBER(poses_desc, loop),

    MEMBER(ray, origin), MEMBER(ray, direction), MEMBER(ray, slack),

    MOTION(collider_desc), MEMBER(collider_desc, shape), MEMBER(collider_desc, name),
    MEMBER(collider_desc, mesh), MEMBER(collider_desc, groups.names),
    MEMBER(collider_desc, groups.count), MEMBER(collider_desc, side), MEMBER(collider_desc, radius),
    MEMBER(collider_desc, length), MEMBER(collider_desc, extent), MEMBER(collider_desc, scale),
    MEMBER(collider_desc, restitution), MEMBER(collider_desc, friction),
    MEMBER(collider_desc, slip), MEMBER(collider_desc, mass), MEMBER(collider_desc, color),
    MEMBER(collider_desc, visible), MEMBER(collider_desc, holdout), MEMBER(collider_desc, measured),
    MEMBER(collider_desc, removes), MEMBER(collider_desc, glass),
    MEMBER(collider_desc, shadow_catcher),

    MEMBER(collider_state, position), MEMBER(collider_state, orientation),
    MEMBER(collider_state, velocity), MEMBER(collider_state, spin), MEMBER(collider_state, impulse),
    MEMBER(collider_state, angular_impulse),

    MOTION(emitter_desc), MEMBER(emitter_desc, shape), MEMBER(emitter_desc, mesh),
    MEMBER(emitter_desc, rate), MEMBER(emitter_desc, flow), MEMBER(emitter_desc, start),
    MEMBER(emitter_desc, stop), MEMBER(emitter_desc, radius), MEMBER(emitter_desc, extent),
    MEMBER(emitter_desc, direction), MEMBER(emitter_desc, angle), MEMBER(emitter_desc, speed),
    MEMBER(emitter_desc, inherit), MEMBER(emitter_desc, lifetime),
    MEMBER(emitter_desc, particle_radius), MEMBER(emitter_desc, mass), MEMBER(emitter_desc, seed),
    MEMBER(emitter_desc, local), MEMBER(emitter_desc, mesh_colors), MEMBER(emitter_desc, from), MEMBER(emitter_desc, when),
    MEMBER(emitter_desc, count), MEMBER(emitter_desc, min_speed),
    MEMBER(emitter_desc, inherit_color), MEMBER(emitter_desc, budget),

    MEMBER(force_desc, kind), MEMBER(force_desc, groups.names), MEMBER(force_desc, groups.count),
    MEMBER(force_desc, strength), MEMBER(force_desc, position), MEMBER(force_desc, vector),
    MEMBER(force_desc, radius), MEMBER(force_desc, length), MEMBER(force_desc, frequency),
    MEMBER(force_desc, gusts), MEMBER(force_desc, start), MEMBER(force_desc, stop),
    MEMBER(force_desc, mesh), MEMBER(force_desc, field), MEMBER(force_desc, rotation),
    MEMBER(force_desc, scale), MEMBER(force_desc, damping), MEMBER(force_desc, tiled),
    MEMBER(force_desc, velocities),

    MEMBER(vector_field, min), MEMBER(vector_field, max), MEMBER(vector_field, vectors),
    MEMBER(vector_field, cells),

    MEMBER(animation, ease), MEMBER(animation, keyframes), MEMBER(animation, keyframe_count),
    MEMBER(animation, loop),

    MEMBER(probe_desc, kind), MEMBER(probe_desc, name), MEMBER(probe_desc, groups.names),
    MEMBER(probe_desc, groups.count), MEMBER(probe_desc, field), MEMBER(probe_desc, position),
    MEMBER(probe_desc, radius), MEMBER(probe_desc, min), MEMBER(probe_desc, max),
    // clang-format on
    {0},
};
// NOLINTEND(bugprone-macro-parentheses,bugprone-sizeof-expression)

SILT_API const member *silt_web_members(void);
const member *silt_web_members(void) {
    return members;
}

#define DEFAULTS(name, type)                                                                       \
    SILT_API void silt_web_##name##_defaults(silt_##type *desc);                                   \
    void silt_web_##name##_defaults(silt_##type *desc) {                                           \
        *desc = silt_##name##_defaults();                                                          \
    }

DEFAULTS(device, device_desc)
DEFAULTS(scene, scene_desc)
DEFAULTS(mesh, mesh_desc)
DEFAULTS(poses, poses_desc)
DEFAULTS(collider, collider_desc)
DEFAULTS(emitter, emitter_desc)
DEFAULTS(nozzle, emitter_desc)
DEFAULTS(force, force_desc)
DEFAULTS(animation, animation)
DEFAULTS(probe, probe_desc)
