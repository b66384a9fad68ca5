// Finds the rectangle of pixels that a particle covers, and its colour.

flat out vec4 silt_shape; // 2D: centre, 0 and radius in pixels. 3D: the sphere in eye space.
flat out vec3 silt_color; // linear

vec3 silt_color_of(int i) {
    float along = (silt_quantity(i) - silt_view.low) * silt_view.scale;
    along = along > 0.0 ? min(along, 1.0) * float(SILT_STOPS - 1) : 0.0;
    int stop = min(int(along), SILT_STOPS - 2);
    vec3 c = mix(silt_view.stops[stop].rgb, silt_view.stops[stop + 1].rgb, along - float(stop));
    return mix(pow((c + 0.055) / 1.055, vec3(2.4)), c / 12.92, lessThan(c, vec3(0.04045)));
}

// Sets silt_shape, and returns the corners of its bounds in pixels from the middle of the picture.
vec4 silt_project(vec3 centre, float r) {
    float focal = silt_view.focal;
#if DIMENSIONS == 2
    silt_shape = vec4(centre.xy * focal, 0.0, r * focal);
    return silt_shape.xyxy + vec4(-1, -1, 1, 1) * (max(r * focal, SILT_MIN_RADIUS) + 0.5);
#else
    float depth = -centre.z;
    r = max(r, SILT_MIN_RADIUS * depth / focal);
    silt_shape = vec4(centre, r);
    if (depth <= 1.001 * r) { // beside or behind the eye: all of the picture, or none
        vec2 slope = 0.5 * silt_view.size / focal;
        vec2 outside = (abs(centre.xy) - depth * slope) * inversesqrt(1.0 + slope * slope);
        bool seen = depth > -r && max(outside.x, outside.y) < r;
        return seen ? vec4(-silt_view.size, silt_view.size) : vec4(0.0);
    }
    // The slopes of the two tangents from the eye, in each of the planes xz and yz.
    float k = depth * depth - r * r;
    vec2 spread = r * sqrt(centre.xy * centre.xy + k);
    return focal / k * vec4(centre.xy * depth - spread, centre.xy * depth + spread);
#endif
}

void main() {
#if SILT_QUADS
    int i = gl_InstanceID * SILT_QUADS + gl_VertexID / 4;
#else
    int i = gl_VertexID;
#endif
    int slot = min(i, silt_view.count - 1);
    vec3 centre = (silt_view.to_eye * vec4(silt_widen(position(slot)), 1.0)).xyz;
    silt_color = silt_color_of(slot);

    // Cutting the bounds to the picture keeps a point's centre inside it. Some drivers drop a point
    // whose centre is outside. The margin covers the rasteriser's rounding.
    vec2 half_size = 0.5 * silt_view.size;
    vec4 bounds = clamp(silt_project(centre, radius(slot)), -half_size.xyxy, half_size.xyxy);
    vec2 middle = 0.5 * (bounds.xy + bounds.zw);
    vec2 extent = bounds.zw - bounds.xy;
    bool shown = i == slot && alive(slot) && min(extent.x, extent.y) > 0.0;
    extent += 0.25;
#if SILT_QUADS
    middle += extent * (vec2(gl_VertexID & 1, (gl_VertexID >> 1) & 1) - 0.5);
#else
    gl_PointSize = shown ? max(extent.x, extent.y) + 1.0 : 1.0;
#endif
    gl_Position = shown ? vec4(middle / half_size, 0.0, 1.0) : vec4(-4.0, -4.0, 4.0, 1.0);
}
