// Finishes a translucent pixel in 3D. See gl/optics/film.h.

#ifdef SILT_FILMED
uniform sampler2D silt_input0; // the film's place
uniform sampler2D silt_input1; // and its optical depth
#endif

// It fades over the last `soft` metres in front of what is opaque.
void silt_lay_translucent(float depth, float soft) {
#ifdef SILT_FILMED
    vec4 place = texelFetch(silt_input0, ivec2(silt_coord), 0);
    float sunk = style.behind ? 0.0 : clamp((depth - place.x) / max(place.y - place.x, 1e-20), 0.0, 1.0);
    vec3 through = exp(-sunk * texelFetch(silt_input1, ivec2(silt_coord), 0).rgb);
    silt_pixel *= vec4(through, silt_mean(through)) * float((depth > place.y) == style.behind);
    silt_pixel *= soft > 0.0 ? smoothstep(0.0, soft, place.z - depth) : 1.0;
#endif
    if (silt_pixel == vec4(0.0)) {
        discard;
    }
    silt_depth = silt_encode_depth(depth);
}
