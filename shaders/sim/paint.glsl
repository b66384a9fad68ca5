// A mesh's colour at a point. Its paint is a texel with the size of its texture; one for each corner, with u, v, a colour
// and whether the face is textured; and then the texture's pixels, four to a texel.

vec3 silt_levels(uint color) { return vec3(uvec3(color) >> uvec3(16u, 8u, 0u) & 255u); }

// `weights` are those of the triangle's corners. The texture repeats, but rounding must not make it.
uint silt_paint(int at, int triangles, int index, vec3 weights) {
    vec2 uv = vec2(0.0);
    vec3 levels = vec3(0.0);
    for (int k = 0; k < 3; k++) {
        uvec4 corner = silt_geometry(at + 1 + 3 * index + k);
        uv += weights[k] * uintBitsToFloat(corner.xy);
        levels += weights[k] * silt_levels(corner.z);
    }
    if (silt_geometry(at + 1 + 3 * index).w != 0u) {
        ivec2 size = ivec2(silt_geometry(at).xy);
        uv = mix(uv, fract(uv), greaterThan(abs(uv - 0.5), vec2(0.50001)));
        ivec2 place = clamp(ivec2(vec2(uv.x, 1.0 - uv.y) * vec2(size)), ivec2(0), size - 1);
        int pixel = place.y * size.x + place.x;
        levels *= silt_levels(silt_geometry(at + 1 + 3 * triangles + pixel / 4)[pixel % 4]) / 255.0;
    }
    uvec3 bytes = min(uvec3(levels + 0.5), 255u);
    return 0x1000000u | bytes.r << 16u | bytes.g << 8u | bytes.b;
}

// Of the foot of p on a triangle, or of a point of the triangle near that.
vec3 silt_weights_of(SiltTriangle t, vec3 p) {
    vec3 normal = cross(t.b - t.a, t.c - t.a);
    normal /= max(silt_max_component(abs(normal)), 1e-30);
    vec3 areas = normal * mat3(cross(t.c - t.b, p - t.b), cross(t.a - t.c, p - t.c), cross(t.b - t.a, p - t.a));
    areas = max(areas, 1e-30);
    return areas / (areas.x + areas.y + areas.z);
}
