// Shared by the two stages that draw particles. A sprite only has to cover its particle: the
// fragment stage works from the pixel's own position, so points and quads give the same picture.
//
// A solid sphere has a depth at every pixel. Anything else is SILT_FLAT: a disc, perhaps drawn out
// into a streak, that faces the eye.

const int SILT_STOPS = 16;

layout(std140) uniform SiltView {
    mat4 to_eye;
    vec2 size; // pixels
    float focal;
    float target_distance;
    vec4 lens;
    vec4 stops[SILT_STOPS];  // of colour, in sRGB
    vec4 curves[SILT_STOPS]; // of size and of opacity, over life
    ivec4 counts;            // of those three, and of the slots
    float low;               // the value at the first colour
    float scale;
    float stretch;
    bool additive;
    vec3 link_color;
    bool blades; // are being drawn, rather than links
} silt_view;

// A particle smaller than this, in pixels, could fall between them.
const float SILT_MIN_RADIUS = 0.71;
