// The colour and opacity of each vertex of a render mesh: those of the particles that it lies between.

void silt_run(int v) {
    uvec4 vertex = silt_vertices(v);
    vec3 later = uintBitsToFloat(vertex.xyz);
    vec4 weights = max(vec4(1.0 - later.x - later.y - later.z, later), 0.0);
    ivec4 corners;
    silt_follow(vertex.w, corners);
    vec4 sum = vec4(0.0);
    for (int k = 0; k < 4; k++) {
        float life = silt_life(corners[k]);
        sum += weights[k] * vec4(silt_color_of(corners[k], life), silt_curve(1, life));
    }
    silt_result = sum / dot(weights, vec4(1.0));
#ifdef SILT_DATA
    silt_result.a = silt_tag(id(corners.x));
#endif
}
