// How a pixel pass runs. As a compute shader it does the rasteriser's testing and blending itself. No
// other invocation touches its pixel.

#ifdef SILT_COMPUTING
#if defined(SILT_OVER) || defined(SILT_ADD_TO) || defined(SILT_ERASE)
#define SILT_BLENDS
#endif

layout(location = 0) uniform ivec4 silt_rectangle;
layout(binding = 0, r32f) uniform image2D silt_depth_target;
#ifdef SILT_BLENDS
layout(binding = 1, rgba16f) uniform image2D silt_target;
#else
layout(binding = 1) writeonly uniform image2D silt_target;
#endif
layout(binding = 2) writeonly uniform image2D silt_second_target;
layout(binding = 3) writeonly uniform image2D silt_third_target;

void main() {
    ivec2 at = silt_rectangle.xy + ivec2(gl_GlobalInvocationID.xy);
    silt_coord = vec2(at) + 0.5;
    if (any(greaterThanEqual(at, silt_rectangle.zw)) || !silt_draw()) {
        return;
    }
#if SILT_DEPTHS && !defined(SILT_REPLACE)
    if (!(silt_depth < imageLoad(silt_depth_target, at).r)) {
        return;
    }
#endif
#if SILT_DEPTHS && !defined(SILT_BLENDS)
    imageStore(silt_depth_target, at, vec4(silt_depth));
#endif

#if defined(SILT_OVER)
    silt_pixel += (1.0 - silt_pixel.a) * imageLoad(silt_target, at);
#elif defined(SILT_ADD_TO)
    silt_pixel += imageLoad(silt_target, at);
#elif defined(SILT_ERASE)
    silt_pixel = (1.0 - silt_pixel.a) * imageLoad(silt_target, at);
#endif
#if SILT_COLORS > 0
    imageStore(silt_target, at, silt_pixel);
#endif
#if SILT_COLORS > 1
    imageStore(silt_second_target, at, silt_second_pixel);
#endif
#if SILT_COLORS > 2
    imageStore(silt_third_target, at, silt_third_pixel);
#endif
}
#else
void main() {
    if (!silt_draw()) {
        discard;
    }
}
#endif
