// What every shader over particles knows of the world.

#if DIMENSIONS == 2
#define vec vec2
vec3 silt_vec3(vec2 v) { return vec3(v, 0.0); }
#else
#define vec vec3
vec3 silt_vec3(vec3 v) { return v; }
#endif

const float PI = 3.14159265358979;

// A four-wide member follows each vec, so that the layout is the same in 2D and 3D.
layout(std140) uniform SiltWorld {
    vec gravity;
    vec4 silt_period; // w is the walls' slip
    vec domain_min;
    vec4 silt_cell_scale; // w is the largest radius that goes by its cell
    vec domain_max;
    ivec4 silt_last_cell;
    ivec4 silt_wrap;   // the cells along each axis that wraps, and 0 along the others
    uvec4 silt_stride; // w is the table's size less one
    float dt;
    float time;
    float silt_wall_restitution; // negative if the walls leave it to the group
    float silt_wall_friction;
    uint silt_seed;
    uint silt_step;
    uint silt_stream; // the group's own
    bool silt_check_buried;
    uint silt_frame; // that this step leads to
    float silt_least_impact;
    float silt_reach_slope; // see gpu_grid
    float silt_least_reach;
    int silt_large_rows_aside;
    int silt_large_room;
    int silt_list_stride;
    bool silt_has_strays;
    float silt_skin;
    float silt_loop_time;  // the period, or 0
    float silt_loop_share; // how much of it has passed
    ivec4 silt_sections[5];
} world;

// The first column holds position and radius. A removed particle's radius is negative.
bool silt_is_alive(vec4 place) { return !(place.w < 0.0); }

#ifdef SILT_WHOLE_GROUPS
#define WORKGROUP_SIZE SILT_GROUP_SIZE
#define slot_count silt_args.x
#define SILT_ALIVE_ACCESSOR bool alive(int j) { return j < slot_count && silt_is_alive(silt_column0(j)); }
#else
#define SILT_ALIVE_ACCESSOR bool alive(int j) { return silt_is_alive(silt_column0(j)); }
#endif

// a - b, the short way round across periodic walls.
vec separation(vec a, vec b) {
    vec d = a - b;
    for (int axis = 0; axis < DIMENSIONS; axis++) {
        float period = world.silt_period[axis];
        if (SILT_PERIODIC[axis] && abs(d[axis]) > 0.5 * period) {
            d[axis] -= sign(d[axis]) * period;
        }
    }
    return d;
}

// llvmpipe allows a shader 65,535 iterations in all, after which each loop stops, silently, after
// one. So a last loop of two tells whether any was cut short. Its bound hides from the compiler.
bool silt_loops_were_cut() {
    int runs = 0;
    for (int k = min(world.silt_wrap.w, 0); k < 2; k++) {
        runs++;
    }
    return runs < 2;
}
