// Draws what fit_ellipsoids.glsl found. Its sphere is one that holds it.

// In eye space, the matrix that takes it to the unit ball: its diagonal, and then xy, yz and zx. The first w is how
// dense it must be to stand for its share of the liquid.
mat2x4 silt_ellipsoid;

mat3 silt_symmetric(vec3 diagonal, vec3 rest) {
    return mat3(diagonal.x, rest.x, rest.z, rest.x, diagonal.y, rest.y, rest.z, rest.y, diagonal.z);
}

#ifdef SILT_PROJECTS
// As silt_bound, and sets silt_ellipsoid. One that is deep inside has no part in the surface.
vec4 silt_bound_ellipsoid(int i, inout vec4 sphere) {
    vec4 diagonal = silt_diagonals(i);
    vec4 rest = silt_off_diagonals(i);
    float scale = sphere.w / abs(silt_column0(i).w);
#if DIMENSIONS == 2 && defined(SILT_DATA)
    scale *= 0.55; // a blob shows only where it is thick
#endif
    float r = scale * diagonal.w;
    float growth = max((DIMENSIONS == 2 ? 1.0 : SILT_MIN_RADIUS) / silt_zoom(max(-sphere.z, 1e-20)) - (DIMENSIONS == 2 ? 2.0 : 0.9) * r, 0.0);
    mat3 turn = mat3(camera.to_eye);
    mat3 axes = turn * silt_symmetric(scale * diagonal.xyz + growth, scale * rest.xyz) * transpose(turn);
    sphere.w += growth;

    // It stands for a cube, or a square whose blob is 3 radii wide. A blob that is too faint would not show.
    mat3 unit = axes / sphere.w;
    float share = r / sphere.w;
    float density = DIMENSIONS == 2 ? 9.0 * share * share * unit[2].z : 1.91 * share * share * share;
    density = clamp(density / determinant(unit), DIMENSIONS == 2 && growth == 0.0 ? 0.8 : 0.0, 1.3);
    mat3 inverted = inverse(unit) / sphere.w;
    silt_ellipsoid = mat2x4(inverted[0].x, inverted[1].y, inverted[2].z, density, inverted[0].y, inverted[1].z, inverted[2].x, 0.0);

    vec4 bounds = silt_bound(sphere);
    float depth = -sphere.z;
    if (camera.orthographic || depth > 2.0 * sphere.w) {
        vec2 slope = camera.orthographic ? vec2(0.0) : sphere.xy / depth;
        vec2 reach = silt_zoom(depth - sphere.w) * vec2(length(axes[0] + slope.x * axes[2]), length(axes[1] + slope.y * axes[2]));
        bounds = silt_zoom(depth) * sphere.xyxy + vec4(-reach, reach);
    }
#if DIMENSIONS == 3 && !defined(SILT_THICKNESS)
    bounds = rest.w == 1.0 ? vec4(0.0) : bounds;
#endif
    return bounds;
}
#endif

// As for a sphere, but `chord` is what it adds to the liquid's thickness, in lengths of clarity.
float silt_trace(vec4 sphere, vec2 pixel, out vec3 normal, out float chord) {
    mat3 to_ball = silt_symmetric(silt_ellipsoid[0].xyz, silt_ellipsoid[1].xyz);
    vec3 ray = silt_ray_of(pixel);
    vec3 centre = sphere.xyz - silt_eye(pixel);
    float closest = dot(ray, centre);
    vec3 from = to_ball * (closest * ray - centre);
    vec3 way = to_ball * ray;
    float per_rate = 1.0 / dot(way, way);
    float middle = -dot(from, way) * per_rate;
    vec3 miss = from + middle * way;
    float inside = 1.0 - dot(miss, miss);
    float half_chord = sqrt(max(inside, 0.0) * per_rate);
    normal = -ray;
    chord = 2.0 * half_chord * silt_ellipsoid[0].w / style.clarity;
    float depth = (half_chord - middle - closest) * ray.z;
    return inside < 0.0 ? -abs(depth) : depth;
}

// The same in 2D.
float silt_blob(vec4 sphere, vec2 pixel) {
    vec2 offset = mat2(silt_symmetric(silt_ellipsoid[0].xyz, silt_ellipsoid[1].xyz)) * (pixel / camera.focal - sphere.xy);
    float blob = max(1.0 - dot(offset, offset), 0.0);
    return blob * blob * blob * silt_ellipsoid[0].w;
}

// For each unit of that thickness. In 2D it is the colour itself.
vec3 silt_absorption(vec3 color) { return DIMENSIONS == 2 ? color : style.extinction - log(max(color, 0.01)); }
