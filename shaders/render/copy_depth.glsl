// Between the rasteriser's texture of an image of depths and that of compute shaders.

uniform sampler2D silt_input0;

bool silt_draw() {
    silt_depth = texelFetch(silt_input0, ivec2(silt_coord), 0).r;
    return true;
}
