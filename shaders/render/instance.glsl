// Draws each particle as a small mesh, whose corners are two texels each: position and u, normal and v.
// Its id gives it an axis to tumble about, and the way that it lies at first.

flat SILT_VARYING vec4 silt_color; // linear, and the opacity
SILT_VARYING vec3 silt_facing;     // the normal in eye space
SILT_VARYING vec3 silt_mapped;     // the place in the image, and the depth

#ifdef SILT_VERTEX
float silt_share_of(uint key, uint stream) { return float(silt_hash(silt_hash(key) + stream) >> 8u) / 16777216.0; }

// Rodrigues's formula.
mat3 silt_turn(uint key, uint stream, float angle) {
    float z = 2.0 * silt_share_of(key, stream) - 1.0;
    float bearing = 2.0 * PI * silt_share_of(key, stream + 1u);
    vec3 a = DIMENSIONS == 2 ? vec3(0.0, 0.0, z < 0.0 ? -1.0 : 1.0)
                             : vec3(sqrt(1.0 - z * z) * vec2(cos(bearing), sin(bearing)), z);
    return mat3(cos(angle)) + sin(angle) * mat3(0.0, a.z, -a.y, -a.z, 0.0, a.x, a.y, -a.x, 0.0) +
           (1.0 - cos(angle)) * outerProduct(a, a);
}

void main() {
    int copy = gl_VertexID / style.corners;
    int corner = gl_VertexID - copy * style.corners;
    int i = gl_InstanceID * style.copies + copy;
#ifdef SILT_ORDERED
    int slot = int(silt_order(min(i, style.counts.w - 1)).y);
#else
    int slot = min(i, style.counts.w - 1);
#endif
    mat3 turn = mat3(camera.to_eye);
    if (style.tumbles) {
        turn = turn * silt_turn(id(slot), 0u, uintBitsToFloat(silt_memory(slot).y)) *
               silt_turn(id(slot), 2u, 2.0 * PI * silt_share_of(id(slot), 4u));
    }
    float life = silt_life(slot);
    float r = radius(slot) * silt_size(life);
    vec3 centre = (camera.to_eye * vec4(silt_vec3(position(slot)), 1.0)).xyz;
    vec4 place = silt_corners(2 * corner);
    vec4 normal = silt_corners(2 * corner + 1);
    vec3 seen = centre + r * (turn * place.xyz);

    int first = 2 * (corner - corner % 3);
    vec3 a = silt_corners(first).xyz;
    vec3 face = turn * cross(silt_corners(first + 2).xyz - a, silt_corners(first + 4).xyz - a);
    bool from_behind = (camera.orthographic ? -face.z : dot(face, centre + r * (turn * a))) > 0.0;
    silt_color = silt_paint(slot, life);
    silt_facing = DIMENSIONS == 2 ? vec3(0.0, 0.0, 1.0) : turn * normal.xyz;
    silt_facing *= DIMENSIONS == 3 && (dot(silt_facing, face) < 0.0) != from_behind ? -1.0 : 1.0;
    silt_mapped = vec3(place.w, 1.0 - normal.w, -seen.z);

    vec2 across = seen.xy * 2.0 * camera.focal / camera.size;
    bool shown = i < style.counts.w && alive(slot) && r > 0.0 && !(from_behind && style.culls);
    gl_Position = !shown                ? vec4(-4.0, -4.0, 4.0, 1.0)
                  : DIMENSIONS == 2     ? vec4(across, 0.0, 1.0)
                  : camera.orthographic ? vec4(across, -1e-3 * seen.z / camera.target_distance - 1.0, 1.0)
                                        : vec4(across, -seen.z - 2e-4 * camera.target_distance, -seen.z);
}
#else
uniform sampler2D silt_texture;

void main() {
    vec4 color = silt_color;
#ifdef SILT_TEXTURED
    vec4 texel = texture(silt_texture, silt_mapped.xy);
    color = silt_textured(color, texel);
#endif
    silt_draw_element(color, normalize(silt_facing + vec3(0.0, 0.0, 1e-6)), 0.6, silt_mapped.z,
                      DIMENSIONS == 2 ? 0.0 : 1.0);
}
#endif
