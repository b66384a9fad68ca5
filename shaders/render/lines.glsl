// Flat-coloured lines and triangles, given in eye space.

#ifdef SILT_VERTEX
layout(location = 0) in vec3 seen;
layout(location = 1) in vec4 color;
uniform vec4 lens; // from metres to clip space in x and y, the near plane, and 1 if orthographic
out vec4 tint;

void main() {
    tint = color;
    gl_Position = lens.w > 0.0 ? vec4(seen.xy * lens.xy, 0.0, 1.0)
                               : vec4(seen.xy * lens.xy, -seen.z - 2.0 * lens.z, -seen.z);
}
#else
in vec4 tint;
layout(location = 0) out vec4 silt_pixel;

void main() { silt_pixel = vec4(tint.rgb * tint.a, tint.a); }
#endif
