// A scatter on the fragment backend: a point for each element, drawn on the texel that it chooses.

uniform ivec4 silt_args;

#ifdef SILT_VERTEX
uniform int silt_count; // the output's rows

int silt_target;

void silt_run(int i);

// A target of -1 is left of the viewport.
void main() {
    silt_target = -1;
    silt_run(gl_VertexID);
    vec2 texel = silt_target < 0 ? vec2(-64.0, 0.0) : vec2(silt_target % SILT_TEXTURE_WIDTH, silt_target / SILT_TEXTURE_WIDTH);
    gl_Position = vec4(2.0 * (texel + 0.5) / vec2(SILT_TEXTURE_WIDTH, silt_count) - 1.0, 0.0, 1.0);
    gl_PointSize = 1.0;
}
#else
layout(location = 0) out uint result;

void main() { result = uint(silt_args.w); }
#endif
