// Shared by the two stages that draw particles. A sprite only has to cover its particle: the
// fragment stage works from the pixel's own position, so points and quads give the same picture.
//
// It is a sphere, with a depth at every pixel, unless it is SILT_FLAT: a disc, perhaps drawn out into
// a streak, that faces the eye.

const int SILT_STOPS = 16;

layout(std140) uniform SiltStyle {
    vec4 stops[SILT_STOPS];  // of colour, in sRGB
    vec4 curves[SILT_STOPS]; // of size and of opacity, over life
    ivec4 counts;            // of those three, and of the slots
    float low;               // the value at the first colour
    float scale;
    float stretch;
    bool additive;
    vec3 link_color;
    bool blades; // are being drawn, rather than links
    vec2 slab;   // the depths that are being drawn
    float clarity;
    float quantum; // of the thickness that splats add up
    ivec3 book;    // the columns, rows and frames of a flipbook
    float book_rate;
    int corners;   // of the mesh that each is drawn as,
    int copies;    // and how many of it are in an instance
    bool tumbles;
    bool culls;
    float trail;
    float since_sample;
    float glow;
    float soft;
    bool behind;      // what lies behind the film is being drawn, rather than the rest
    float extinction; // of a liquid, beside its absorption
    float depth_unit; // a length of clarity, in what its thickness is counted in
    float pitch;      // of the liquid that foam is on
} style;

// A particle smaller than this, in pixels, could fall between them.
const float SILT_MIN_RADIUS = 0.71;

// The corners, in pixels from the picture's middle, of what a sphere in eye space covers. One that is too
// small to be seen is made larger.
vec4 silt_bound(inout vec4 sphere) {
    vec3 centre = sphere.xyz;
    float focal = camera.focal;
    float depth = -centre.z;
    float r = max(sphere.w, SILT_MIN_RADIUS / silt_zoom(max(depth, 1e-20)));
    sphere.w = r;
    if (camera.orthographic) {
        return focal * (centre.xyxy + vec4(-r, -r, r, r));
    }
    if (depth <= 1.001 * r) { // beside or behind the eye: all of the picture, or none
        vec2 slope = 0.5 * camera.size / focal;
        vec2 outside = (abs(centre.xy) - depth * slope) * inversesqrt(1.0 + slope * slope);
        bool seen = depth > -r && max(outside.x, outside.y) < r;
        return seen ? vec4(-camera.size, camera.size) : vec4(0.0);
    }
    // The slopes of the two tangents from the eye, in each of the planes xz and yz.
    float k = depth * depth - r * r;
    vec2 spread = r * sqrt(centre.xy * centre.xy + k);
    return focal / k * vec4(centre.xy * depth - spread, centre.xy * depth + spread);
}

#ifndef SILT_LIQUID // whose particles are ellipsoids
// The depth at which a pixel's ray meets a sphere, negated if it misses. `chord` is half its way through,
// in radii. Working from the closest approach keeps the precision for small, distant spheres.
float silt_trace(vec4 sphere, vec2 pixel, out vec3 normal, out float chord) {
    vec3 ray = silt_ray_of(pixel);
    vec3 centre = sphere.xyz - silt_eye(pixel);
    float closest = dot(ray, centre);
    vec3 miss = (closest * ray - centre) / sphere.w;
    float chord_squared = 1.0 - dot(miss, miss);
    chord = sqrt(max(chord_squared, 0.0));
    normal = miss - chord * ray;
    float depth = (chord * sphere.w - closest) * ray.z;
    return chord_squared < 0.0 ? -abs(depth) : depth;
}
#endif
