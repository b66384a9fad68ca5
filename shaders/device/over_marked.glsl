// One triangle that covers as many texels as the device has counted (see gpu_range), in a viewport
// that has one for every element. Its right angle is at the far corner of the last row that is needed.

uniform usampler2D marks_texture, silt_extents_texture;
uniform ivec4 silt_args;
uniform int silt_count;

flat out int silt_marked;

vec2 extent_of(int count) {
    return vec2(min(count, SILT_TEXTURE_WIDTH), (count + SILT_TEXTURE_WIDTH - 1) / SILT_TEXTURE_WIDTH);
}

void main() {
#if SILT_BY_EXTENT
    silt_marked = int(texelFetch(silt_extents_texture, SILT_TEXEL(silt_args.z)).w);
#else
    silt_marked = int(texelFetch(marks_texture, SILT_TEXEL(silt_count >> 5)).y);
#endif
    vec2 corner = 2.0 * extent_of(silt_marked) / extent_of(silt_count) - 1.0;
    gl_Position = vec4(corner - vec2(gl_VertexID == 1 ? 4.0 : 0.0, gl_VertexID == 2 ? 4.0 : 0.0), 0.0, 1.0);
}
