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
} style;

// A particle smaller than this, in pixels, could fall between them.
const float SILT_MIN_RADIUS = 0.71;

// A liquid's particles are drawn larger, so that they merge.
#ifdef SILT_LIQUID
const float SILT_LIQUID_SCALE = DIMENSIONS == 2 ? 3.0 : 1.5;
#else
const float SILT_LIQUID_SCALE = 1.0;
#endif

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

// What a particle adds to a liquid's thickness at a pixel, in lengths of clarity. It stands for a cube of
// liquid, which is 0.57 of its swollen sphere.
float silt_thickness(vec4 sphere, float chord) { return 0.57 * 2.0 * chord * sphere.w / style.clarity; }

// The same in 2D, in pixels. One of less than a pixel is drawn as one, and fades so as to keep its area.
float silt_blob(vec2 offset, float r) {
    offset /= max(r, 1.0);
    float blob = max(1.0 - dot(offset, offset), 0.0);
    return blob * blob * blob * min(r * r, 1.0);
}

// For each unit of that thickness. In 2D it is the colour itself.
vec3 silt_absorption(vec3 color) { return DIMENSIONS == 2 ? color : -log(max(color, 0.01)); }
