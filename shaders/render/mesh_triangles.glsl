// Draws a render mesh's triangles, from either side.

SILT_VARYING vec4 silt_color;  // linear, and the opacity
SILT_VARYING vec4 silt_facing; // the normal in eye space, and the gloss
SILT_VARYING vec4 silt_mapped; // the place in the image, how much that counts, and the depth

#ifdef SILT_VERTEX
// Beside `anchor`, even across periodic walls. Without those it is exact, so triangles meet with no cracks.
vec3 silt_seen(uint vertex, vec anchor) {
    vec x = vec(silt_places(int(vertex)));
    vec shift = separation(x, anchor) - (x - anchor);
    return (camera.to_eye * vec4(silt_vec3(any(SILT_PERIODIC) ? x + shift : x), 1.0)).xyz;
}

void main() {
    int f = gl_VertexID / 3;
    int corner = gl_VertexID - 3 * f;
    uvec4 face = silt_shown(f);
    vec anchor = vec(silt_places(int(face.x)));
    vec3 seen = silt_seen(face[corner], anchor);
    vec2 across = seen.xy * 2.0 * camera.focal / camera.size;
    silt_color = silt_vertex_paint(silt_colors(int(face[corner])));
    silt_mapped = vec4(0.0, 0.0, 0.0, -seen.z);
#ifdef SILT_TEXTURED
    vec2 uv = silt_uvs(gl_VertexID);
    bool has_uvs = abs(silt_uvs(3 * f)) + abs(silt_uvs(3 * f + 1)) + abs(silt_uvs(3 * f + 2)) != vec2(0.0);
    silt_mapped.xyz = vec3(uv.x, 1.0 - uv.y, has_uvs);
#endif
#if DIMENSIONS == 2
    silt_facing = vec4(0.0, 0.0, 1.0, 0.0);
    gl_Position = vec4(across, 0.0, 1.0);
#else
    // Where the vertex's normal is far from the triangle's own, there is a crease: in a solid from some 35 degrees,
    // and in a sheet only where it is folded right back.
    vec3 first = silt_seen(face.x, anchor);
    vec3 own = cross(silt_seen(face.y, anchor) - first, silt_seen(face.z, anchor) - first);
    own /= max(dot(abs(own), vec3(1.0)), 1e-36);
    own *= inversesqrt(max(dot(own, own), 1e-36));
    vec3 normal = mat3(camera.to_eye) * silt_normals(int(face[corner])).xyz;
    bool solid = face.w == 2u;
    normal = mix(own, normal, smoothstep(solid ? 0.72 : 0.0, solid ? 0.86 : 0.3, dot(own, normal)));
    bool from_behind = (camera.orthographic ? -own.z : dot(own, first)) > 0.0;
    silt_facing = vec4(from_behind ? -normal : normal, solid ? 0.7 : 0.15);
    gl_Position = camera.orthographic ? vec4(across, -1e-3 * seen.z / camera.target_distance - 1.0, 1.0)
                                      : vec4(across, -seen.z - 2e-4 * camera.target_distance, -seen.z);
#endif
    gl_Position = face.w != 0u ? gl_Position : vec4(-4.0, -4.0, 4.0, 1.0);
}
#else
uniform sampler2D silt_texture;

void main() {
    vec4 color = silt_color;
#ifdef SILT_TEXTURED
    vec4 texel = mix(vec4(1.0), texture(silt_texture, silt_mapped.xy), silt_mapped.z);
    color = silt_textured(color, texel);
#endif
    silt_draw_element(color, normalize(silt_facing.xyz + vec3(0.0, 0.0, 1e-6)), silt_facing.w, silt_mapped.w,
                      DIMENSIONS == 2 ? 0.0 : 1.0);
}
#endif
