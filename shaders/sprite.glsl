// Shared by the two stages that draw particles. A sprite only has to cover its particle: the
// fragment stage works from the pixel's own position, so points and quads give the same picture.
//
// It is a sphere, with a depth at every pixel, unless it is SILT_FLAT: a disc, perhaps drawn out into
// a streak, that faces the eye.

const int SILT_STOPS = 16;

layout(std140) uniform SiltLook {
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
} look;

// A particle smaller than this, in pixels, could fall between them.
const float SILT_MIN_RADIUS = 0.71;

// A liquid's particles are drawn larger, so that they merge.
#ifdef SILT_LIQUID
const float SILT_SWELLING = DIMENSIONS == 2 ? 3.0 : 1.5;
#else
const float SILT_SWELLING = 1.0;
#endif
