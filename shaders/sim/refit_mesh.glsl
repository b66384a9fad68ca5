// The passes of refit.h. A box is two elements: its least corner, and its greatest negated, so that
// both are joined by taking the least.

#define TRIANGLES silt_args.x
#define RATE intBitsToFloat(silt_args.y)
#define SHADED (silt_args.z != 0)

#ifdef PASS_join_boxes
void silt_run(int i) {
    int first = i / 2 * FAN;
    bound = vec4(1e38);
    for (int k = first; k < min(first + FAN, silt_args.x); k++) {
        bound = min(bound, finer(2 * k + i % 2));
    }
}
#else
ivec4 corner_plan(int corner) { return ivec4(plan(2 * TRIANGLES - 1 + corner)); }
#endif

#ifdef PASS_bound_leaves
void silt_run(int i) {
    int triangle = corner_plan(i / 2).z;
    float way = i % 2 == 0 ? 1.0 : -1.0;
    bound = vec4(1e38);
    for (int k = 0; k < 3; k++) {
        int vertex = corner_plan(3 * triangle + k).x;
        bound = min(bound, min(way * start(vertex), way * finish(vertex)));
    }
}
#endif

#ifdef PASS_write_mesh
const float CREASE_COSINE = 0.766; // as in normals.c
const int MAX_FAN = 32;

// Of the leaves from `first` to `end`, by the largest boxes that lie within them.
vec3 bound_of(int first, int end, int side) {
    vec3 least = vec3(1e38);
    for (int k = first; k < end;) {
        if (k % (FAN * FAN) == 0 && k + FAN * FAN <= end) {
            least = min(least, level2(2 * (k / (FAN * FAN)) + side).xyz);
            k += FAN * FAN;
        } else if (k % FAN == 0 && k + FAN <= end) {
            least = min(least, level1(2 * (k / FAN) + side).xyz);
            k += FAN;
        } else {
            least = min(least, level0(2 * k + side).xyz);
            k++;
        }
    }
    return least;
}

vec3 corner_after(int corner, int steps) {
    return finish(corner_plan(corner - corner % 3 + (corner + steps) % 3).x).xyz;
}

// The normal of a corner's triangle, and its angle there.
vec4 wedge_at(int corner) {
    vec3 a = corner_after(corner, 0);
    vec3 ab = corner_after(corner, 1) - a;
    vec3 ac = corner_after(corner, 2) - a;
    vec3 normal = cross(ab, ac);
    float sine = length(normal);
    return sine > 0.0 ? vec4(normal / sine, atan(sine, dot(ab, ac))) : vec4(0.0, 1.0, 0.0, 0.0);
}

uint packed_normal(int corner) {
    vec4 own = wedge_at(corner);
    vec3 sum = own.xyz * max(own.w, 1e-6);
    int other = corner_plan(corner).y;
    for (int k = 1; k < MAX_FAN && other != corner; k++) {
        vec4 wedge = wedge_at(other);
        sum += dot(own.xyz, wedge.xyz) > CREASE_COSINE ? wedge.w * wedge.xyz : vec3(0.0);
        other = corner_plan(other).y;
    }
    uvec3 bits = uvec3(512.0 + 511.5 * normalize(sum));
    return bits.x | bits.y << 10u | bits.z << 20u;
}

void silt_run(int at) {
    int i = at - silt_first;
    int corner = i - (4 * TRIANGLES - 2);
    int share = corner - 3 * TRIANGLES;
    int velocity = share - (TRIANGLES + 3) / 4;
    texel = uvec4(0u);
    if (corner < 0) {
        uvec4 node = plan(i / 2);
        vec3 least = bound_of(int(node.z), int(node.z + node.w), i % 2);
        texel = i % 2 == 0 ? uvec4(floatBitsToUint(least), node.x) : uvec4(floatBitsToUint(-least), node.y);
    } else if (share < 0) {
        texel.xyz = floatBitsToUint(corner_after(corner, 0));
        if (SHADED) {
            texel.w = packed_normal(corner);
        }
    } else if (velocity < 0) {
        texel = plan(5 * TRIANGLES - 1 + share);
    } else if (velocity < 3 * TRIANGLES) {
        int vertex = corner_plan(velocity).x;
        texel.xyz = floatBitsToUint(RATE * (finish(vertex).xyz - start(vertex).xyz));
    }
}
#endif
