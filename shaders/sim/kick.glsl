// Changes velocities by a pull to a goal, or by a vector field. A particle's home is three floats as bits, and
// then 1 once it has been noted.

layout(std140) uniform SiltParams {
    vec3 origin;
    float range;
    vec4 rotation;
    vec3 scale;
    float size;
    vec3 least;
    float strength;
    vec3 cells_a_metre;
    float drag;
    ivec3 cells;
    float seconds;
    int triangles;
    bool tiled;
} silt_force;

float silt_fade(float away) { return silt_force.range > 0.0 ? 1.0 - smoothstep(0.0, silt_force.range, away) : 1.0; }

// Like a spring near the goal, and of constant strength further off.
vec3 silt_pull(vec3 to_goal) { return to_goal / max(length(to_goal), silt_force.size); }

// Each kind gives the acceleration for a strength of 1, and in w the share of the force that acts at x.

#ifdef KERNEL_kick_surface
float silt_to_box(int node, vec3 p) {
    vec3 a = silt_force.scale * uintBitsToFloat(silt_geometry(2 * node).xyz);
    vec3 b = silt_force.scale * uintBitsToFloat(silt_geometry(2 * node + 1).xyz);
    return length(vec(p - clamp(p, min(a, b), max(a, b))));
}

SiltGap silt_to_triangle(int index, vec3 p) {
    return silt_triangle_gap(silt_three_from(silt_corners_at(0, silt_force.triangles) + 3 * index, silt_force.scale), p);
}

// Always taking the nearer child leads to a triangle that bounds the search. Where very many are about as near, as
// at the centre of a ball, a long search settles for one that is nearly the nearest.
SiltGap silt_nearest_triangle(vec3 p) {
    int node = 0;
    while (int(silt_geometry(2 * node + 1).w) < 0) {
        int other = int(silt_geometry(2 * node + 2).w);
        node = silt_to_box(node + 1, p) <= silt_to_box(other, p) ? node + 1 : other;
    }
    SiltGap nearest = silt_to_triangle(int(silt_geometry(2 * node + 1).w), p);
    float range = silt_force.range > 0.0 ? silt_force.range : 1e30;
    node = 0;
    for (int visits = 0; node < 2 * silt_force.triangles - 1; visits++) {
        float haste = float(max(visits - 512, 0)) / 2048.0;
        bool met = silt_to_box(node, p) * (1.0 + haste * haste) < min(nearest.width, range);
        int index = int(silt_geometry(2 * node + 1).w);
        if (met && index >= 0) {
            SiltGap gap = silt_to_triangle(index, p);
            if (gap.width < nearest.width) {
                nearest = gap;
            }
        }
        node = met ? node + 1 : int(silt_geometry(2 * node).w);
    }
    return nearest;
}

vec4 silt_force_at(int i, vec3 arm) {
    SiltGap gap = silt_nearest_triangle(silt_unrotate(silt_force.rotation, arm));
    return vec4(silt_pull(silt_rotate(silt_force.rotation, -gap.width * gap.normal)), silt_fade(gap.width));
}
#endif

#ifdef KERNEL_kick_field
// Trilinear between the centres of cells, and constant from the outermost to the bounds.
vec4 silt_force_at(int i, vec3 arm) {
    vec3 cells = vec3(silt_force.cells);
    vec3 p = (silt_unrotate(silt_force.rotation, arm) / silt_force.scale - silt_force.least) * silt_force.cells_a_metre;
    bool inside = silt_force.tiled || vec(p) == vec(clamp(p, vec3(0.0), cells));
    p = (silt_force.tiled ? mod(p, cells) : clamp(p, vec3(0.0), cells)) - 0.5;
    vec3 sum = vec3(0.0);
    for (int corner = 0; corner < 8; corner++) {
        ivec3 side = (ivec3(corner) >> ivec3(0, 1, 2)) & 1;
        ivec3 cell = ivec3(floor(p)) + side;
        cell = clamp(silt_force.tiled ? (cell + silt_force.cells) % silt_force.cells : cell, ivec3(0), silt_force.cells - 1);
        vec3 w = mix(1.0 - fract(p), fract(p), vec3(side));
        int index = cell.x + silt_force.cells.x * (cell.y + silt_force.cells.y * cell.z);
        sum += w.x * w.y * w.z * uintBitsToFloat(silt_geometry(index).xyz);
    }
    return vec4(silt_rotate(silt_force.rotation, sign(silt_force.scale) * sum), inside ? silt_fade(length(arm)) : 0.0);
}
#endif

#ifdef KERNEL_kick_home
vec4 silt_force_at(int i, vec3 arm) {
    vec home = vec(uintBitsToFloat(silt_home(i).xyz));
    return vec4(silt_pull(silt_vec3(separation(home, position(i)))), silt_fade(length(arm)));
}
#endif

void silt_run(int i) {
    silt_load(i);
#if defined(KERNEL_note_homes) || defined(KERNEL_note_birthplaces)
    vec x = position(i);
#ifdef KERNEL_note_birthplaces
    x -= min(age(i), world.dt) * velocity(i);
#endif
    if (silt_home(i).w == 0u) {
        set_silt_home(uvec4(floatBitsToUint(silt_vec3(x)), 1u));
    }
#else
    if (alive(i) && !silt_is_pinned(i)) {
        vec4 found = silt_force_at(i, silt_vec3(position(i)) - silt_force.origin);
        float t = found.w * silt_force.seconds;
        float decay = silt_force.drag * t; // which is integrated exactly, as in forces.glsl
        t *= decay > 0.03 ? (1.0 - exp(-decay)) / decay : 1.0 - decay * (0.5 - decay / 6.0);
        set_velocity(velocity(i) + (silt_force.strength * vec(found.xyz) - silt_force.drag * velocity(i)) * t);
        SILT_GUARD_LOOPS
    }
#endif
}
