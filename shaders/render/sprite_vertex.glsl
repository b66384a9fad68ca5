// Finds the pixels that a particle covers, and its colour.

// Flat: the centre in pixels, its depth, and the radius in pixels. Otherwise the sphere in eye space.
flat out vec4 silt_shape;
flat out vec4 silt_color; // linear, and the opacity
#ifdef SILT_STREAKS
flat out vec3 silt_tail;
#else
vec3 silt_tail;
#endif

#ifdef SILT_FLIPBOOK
flat out vec2 silt_cell; // its column and row
#endif
#ifdef SILT_FOAM
flat out vec4 silt_own_fleck;
#endif
#ifdef SILT_LIQUID
flat out vec4 silt_diagonal; // of its ellipsoid
flat out vec4 silt_off_diagonal;
#endif

// These set silt_shape, and return the corners of its bounds in pixels from the picture's middle.
#ifdef SILT_FLAT
vec4 silt_project(int slot, vec3 centre, vec3 tail, float r) {
#if DIMENSIONS == 3
    if (-centre.z <= r) {
        return vec4(0.0);
    }
    // A tail that would reach back past the eye is cut short.
    tail = mix(centre, tail, min(1.0, -0.5 * centre.z / max(tail.z - centre.z, 1e-30)));
#endif
    vec2 zoom = vec2(silt_zoom(-centre.z), silt_zoom(-tail.z));
    silt_shape = vec4(centre.xy * zoom.x, -centre.z - r, r * zoom.x);
    silt_tail = vec3(tail.xy * zoom.y, -tail.z - r);
    return vec4(min(silt_shape.xy, silt_tail.xy), max(silt_shape.xy, silt_tail.xy)) +
           vec4(-1, -1, 1, 1) * (max(silt_shape.w, SILT_MIN_RADIUS) + 0.5);
}
#else
vec4 silt_project(int slot, vec3 centre, vec3 tail, float r) {
    silt_shape = vec4(centre, r);
#if defined(SILT_LIQUID)
    vec4 bounds = silt_bound_ellipsoid(slot, silt_shape);
    silt_diagonal = silt_ellipsoid[0];
    silt_off_diagonal = silt_ellipsoid[1];
    return bounds;
#elif defined(SILT_FOAM)
    silt_own_fleck = silt_begin_fleck(silt_shape, velocity(slot), id(slot));
    return silt_bound(silt_shape);
#else
    return silt_bound(silt_shape);
#endif
}
#endif

void main() {
#if SILT_QUADS
    int i = gl_InstanceID * SILT_QUADS + gl_VertexID / 4;
#else
    int i = gl_VertexID;
#endif
#ifdef SILT_ORDERED
    int slot = int(silt_order(min(i, style.counts.w - 1)).y);
#else
    int slot = min(i, style.counts.w - 1);
#endif
    vec3 centre = (camera.to_eye * vec4(silt_vec3(position(slot)), 1.0)).xyz;
    vec3 tail = centre;
    float life = silt_life(slot);
    float past = style.stretch;
#ifdef SILT_AGES
    if (lifetime(slot) > 0.0 || emitter(slot) != 0u) {
        past = min(past, age(slot)); // no streak from before its birth
    }
#endif
#ifdef SILT_STREAKS
    tail -= mat3(camera.to_eye) * silt_vec3(velocity(slot)) * past;
#endif
#ifdef SILT_FLIPBOOK
    int page = style.book_rate > 0.0 ? int(max(age(slot), 0.0) * style.book_rate) % style.book.z
                                     : clamp(int(life * float(style.book.z)), 0, style.book.z - 1);
    silt_cell = vec2(page % style.book.x, page / style.book.x);
#endif
    silt_color = silt_paint(slot, life);
    float r = radius(slot) * silt_size(life);

    // Cutting the bounds to the picture keeps a point's centre inside it. Some drivers drop a point
    // whose centre is outside. The margin covers the rasteriser's rounding.
    vec2 half_size = 0.5 * camera.size;
    vec4 bounds = clamp(silt_project(slot, centre, tail, r), -half_size.xyxy, half_size.xyxy);
    vec2 middle = 0.5 * (bounds.xy + bounds.zw);
    vec2 extent = bounds.zw - bounds.xy;
    bool shown = i < style.counts.w && alive(slot) && r > 0.0 && -centre.z >= style.slab.x &&
                 -centre.z < style.slab.y && min(extent.x, extent.y) > 0.0;
    extent += 0.25;
#if SILT_QUADS
    vec2 corner = vec2(gl_VertexID & 1, (gl_VertexID >> 1) & 1);
    middle += extent * (corner - 0.5);
#ifdef SILT_STREAKS
    // A quad along the streak covers far fewer pixels than its bounds do.
    vec2 streak = silt_tail.xy - silt_shape.xy;
    if (length(streak) > 1.0) {
        vec2 along = normalize(streak) * (max(silt_shape.w, SILT_MIN_RADIUS) + 0.75);
        middle = silt_shape.xy + corner.x * streak + mat2(along, -along.y, along.x) * (2.0 * corner - 1.0);
    }
#endif
#else
    gl_PointSize = shown ? max(extent.x, extent.y) + SILT_POINT_MARGIN : 1.0;
#endif
    gl_Position = shown ? vec4(middle / half_size, 0.0, 1.0) : vec4(-4.0, -4.0, 4.0, 1.0);
}
