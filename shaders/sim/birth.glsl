// Makes one new particle. It is born at its own moment within the step, where the emitter then was,
// and flies the rest of the step. Its random numbers depend only on the emitter and on how many it
// has made before, so they do not change with the frame rate or with other emitters. Where
// particles must not overlap, the host gives each its place and heading; see placement.h.

#define FIRST_ID uint(silt_args.x)
#define BATCH_COUNT int(silt_args.y)

const uint SILT_POINT = 0u;
const uint SILT_CONE = 1u;
const uint SILT_SPHERE = 2u;
const uint SILT_BOX = 3u;

#ifdef SILT_HAS_MESHES
int silt_born_on = 0; // a triangle

// A triangle is chosen by area. Under a scale that is not uniform, areas change by |cofactor n|,
// and rejection makes up for it.
void silt_on_surface(SiltShape shape, out vec3 p, out vec3 normal SILT_ALSO(out vec3 flow)) {
    vec3 scale = shape.size;
    vec3 cofactor = DIMENSIONS == 2 ? vec3(scale.yx, 0.0) : scale.yzx * scale.zxy;
    int shares = silt_corners_at(shape.at, shape.triangles) + 3 * shape.triangles;
    for (int tries = 0; tries < 256; tries++) {
        uint wanted = silt_next_bits();
        int index = 0;
        SILT_SEARCH(index, shape.triangles - 1, silt_geometry(shares + k / 4)[k % 4] <= wanted)
        silt_born_on = index;
        SiltTriangle t = silt_triangle_of(shape, index, vec3(1.0));
        float u = silt_next();
        float w = silt_next();
#if DIMENSIONS == 2
        p = scale * mix(t.a, t.b, u);
        normal = normalize(vec3(t.b.y - t.a.y, t.a.x - t.b.x, 0.0));
#else
        p = scale * mix(t.a, mix(t.b, t.c, w), sqrt(u));
        normal = normalize(cross(normalize(t.b - t.a), normalize(t.c - t.a)));
#endif
#ifdef SILT_HAS_DEFORMING
        SiltTriangle v = silt_corner_velocities(shape, index, scale);
        flow = DIMENSIONS == 2 ? mix(v.a, v.b, u) : mix(v.a, mix(v.b, v.c, w), sqrt(u));
        if (!(dot(normal, normal) > 0.5)) { // it has lost its area
            normal = vec3(0.0, 1.0, 0.0);
        }
#endif
        bool kept = silt_next() * silt_max_component(abs(cofactor)) <= length(cofactor * normal);
        normal = normalize(normal / scale);
        if (kept) {
            break;
        }
    }
}
#endif

void silt_run(int slot) {
    int birth = slot - silt_first;
    int batch = 0;
    SILT_SEARCH(batch, BATCH_COUNT - 1, int(silt_words(SILT_BATCHES, k + 1, 0).x) <= birth)
    uvec4 which = silt_words(SILT_BATCHES, batch, 0);
    vec4 timing = silt_floats(SILT_BATCHES, batch, 1);
    uint nth = uint(birth) - which.x;
    float left = clamp(timing.x - float(nth) * timing.y, 0.0, world.dt);

    int row = int(which.y);
    SiltTransform transform = silt_transform_of(SILT_EMITTERS, row);
    bool local = silt_words(SILT_EMITTERS, row, 2).w != 0u;
    vec4 size = silt_floats(SILT_EMITTERS, row, 4);
    vec4 aim = silt_floats(SILT_EMITTERS, row, 5);
    vec4 added = silt_floats(SILT_EMITTERS, row, 6);
    vec4 ranges = silt_floats(SILT_EMITTERS, row, 7) + vec4(timing.zw, 0.0, 0.0);
    uvec4 kind = silt_words(SILT_EMITTERS, row, 9);
    silt_state = silt_hash(silt_hash(which.z + nth + kind.y) ^ kind.y);

    vec3 traits = silt_draw_traits(row);
    float r = traits.x;
    float m = traits.y;
    float life = traits.z;
    vec3 p = vec3(0.0);
    vec3 axis = aim.xyz;
    vec3 v;
#ifdef SILT_HAS_MESHES
    SiltShape shape = SiltShape(size.xyz, 0.0, SILT_MESH, 0, int(kind.z), int(kind.w)
                                SILT_ALSO(aim.y + left) SILT_ALSO(kind.w != 0u && aim.z != 0.0));
#endif
#ifdef SILT_HAS_DEFORMING
    vec3 flow = vec3(0.0);
#endif
    if (which.w != 0u) {
        vec4 place = silt_floats(SILT_BATCHES, int(which.w + nth), 0);
        p = place.xyz;
        v = silt_floats(SILT_BATCHES, int(which.w + nth), 1).xyz * mix(ranges.x, ranges.y, place.w);
#ifdef SILT_HAS_DEFORMING
        if (shape.deforms) {
            int index = int(silt_words(SILT_BATCHES, int(which.w + nth), 1).w);
            SiltTriangle t = silt_triangle_of(shape, index, shape.size);
            vec3 weights = vec3(0.0, p.xy);
            flow = silt_blend(silt_corner_velocities(shape, index, shape.size), weights);
            p = silt_blend(t, weights) + p.z * silt_axes_of(t)[2];
            v = silt_axes_of(t) * v;
        }
#endif
    } else if (kind.x == SILT_CONE) {
        p = silt_across(axis);
        p *= size.x * pow(silt_next() + 1e-12, 1.0 / float(DIMENSIONS - 1));
    } else if (kind.x == SILT_SPHERE) {
        axis = silt_within(axis, PI);
        p = axis * size.x * pow(silt_next() + 1e-12, 1.0 / float(DIMENSIONS));
    } else if (kind.x == SILT_BOX) {
        for (int k = 0; k < DIMENSIONS; k++) {
            p[k] = size[k] * (silt_next() - 0.5);
        }
    } else if (kind.x != SILT_POINT) {
#ifdef SILT_HAS_MESHES
        silt_on_surface(shape, p, axis SILT_ALSO(flow));
        axis *= aim.x;
        p += 1.01 * r * axis; // clear of the same mesh as a collider
#endif
    }
    if (which.w == 0u) {
        v = silt_within(axis, aim.w);
        v *= silt_between(ranges.xy);
    }
#ifdef SILT_HAS_DEFORMING
    v += size.w * flow;
#endif
#ifdef SILT_SET_COLOR
    int paint_at = int(silt_words(SILT_EMITTERS, row, 3).w) - 1;
    uint painted = 0u;
    if (paint_at >= 0) {
        int index = which.w != 0u ? int(silt_words(SILT_BATCHES, int(which.w + nth), 1).w) : silt_born_on;
        painted = silt_paint(paint_at, shape.triangles, index, silt_weights_of(silt_triangle_of(shape, index, shape.size), p));
    }
#endif
    v = silt_rotate(transform.rotation, v);
    p = transform.origin + silt_rotate(transform.rotation, p);

    // A local emitter would carry the particle to where it ends the step anyway.
    if (!local) {
        p = silt_earlier(transform, p, left);
        v += size.w * silt_velocity_at(transform, p, left) - silt_arc_velocity(transform.spin, v, -left) * left;
    }
    SiltFlight f = SiltFlight(p, v + added.xyz, r, m, left, vec3(0.0));
    f.x = silt_vec3(inside_walls(vec(f.x), r));
    silt_fly(f, silt_vec3(silt_acceleration(vec(f.x), vec(f.v), left)), vec2(0.0), SILT_PAUSE);

    silt_start_values(SILT_EMITTERS.x + row * SILT_EMITTERS.z + 12);
#ifdef SILT_SET_COLOR
    if (paint_at >= 0) {
        SILT_SET_COLOR(painted);
    }
#endif
    set_id(FIRST_ID + uint(birth));
    set_position(vec(f.x));
    set_velocity(vec(f.v));
    set_radius(r);
    set_mass(m);
    set_age(left);
    set_lifetime(life);
    set_emitter(silt_words(SILT_EMITTERS, row, 0).w);
    if (life > 0.0 && left >= life) {
        remove_particle();
    }
    silt_apply_walls(silt_out0);
    SILT_GUARD_LOOPS
}
