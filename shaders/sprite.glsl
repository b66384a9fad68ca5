// Shared by the two stages that draw particles. A sprite only has to cover its particle: the
// fragment stage works from the pixel's own position, so points and quads give the same picture.

const int SILT_STOPS = 9;

layout(std140) uniform SiltView {
    mat4 to_eye;
    vec2 size; // pixels
    float focal;
    float target_distance;
    vec4 stops[SILT_STOPS]; // the colour map, in sRGB
    float low;              // the value at its start
    float scale;
    int count;
} silt_view;

// A particle smaller than this, in pixels, could fall between them.
const float SILT_MIN_RADIUS = 0.71;
