// The light that reaches a point in eye space: from the sun, through whatever is in its way, and from the sky.

layout(std140) uniform SiltLights {
    mat4 to_shadow; // from eye space to the sun's images, with the depth from the sun as z
    vec3 sun;       // what it adds to a white surface that faces it
    float ceiling;  // of what is lit
    vec3 ground;    // the colour below the built-in sky
    float sun_distance;
    vec2 smoke_depths; // their middle, and half their range
    vec2 turn;         // the cosine and sine of the environment's rotation
    vec3 harmonics[9];
    float gain; // of the environment
} lights;

// The sky

#ifdef SILT_ENVIRONMENT
uniform sampler2D silt_environment; // without its sun, which alpha multiplies back in

vec3 silt_to_environment(vec3 way) {
    way = way * mat3(camera.to_eye);
    return vec3(dot(way.xz, vec2(lights.turn.x, -lights.turn.y)), way.y, dot(way.xz, lights.turn.yx));
}

vec4 silt_environment_at(vec3 way, float level) {
    way = silt_to_environment(way);
    vec2 place = vec2(0.5 + atan(way.x, 1e-20 - way.z) / 6.2831853, acos(clamp(way.y, -1.0, 1.0)) / 3.1415927);
    return textureLod(silt_environment, place, level) * vec4(vec3(lights.gain), 1.0);
}

vec3 silt_reflection(vec3 way, float roughness) {
    float spread = 0.012 + 1.2 * roughness * roughness; // radians
    return silt_environment_at(way, log2(spread * float(textureSize(silt_environment, 0).y) / 3.1415927)).rgb;
}

// Ramamoorthi and Hanrahan 2001.
vec3 silt_skylight(vec3 normal) {
    vec3 n = silt_to_environment(normal);
    vec3 sum = lights.harmonics[0] + lights.harmonics[1] * n.x + lights.harmonics[2] * n.y + lights.harmonics[3] * n.z +
               lights.harmonics[4] * n.x * n.y + lights.harmonics[5] * n.y * n.z + lights.harmonics[6] * n.z * n.x +
               lights.harmonics[7] * (3.0 * n.y * n.y - 1.0) + lights.harmonics[8] * (n.x * n.x - n.z * n.z);
    return lights.gain * max(sum, 0.0);
}
#else
// Banks of cloud, whose edges show a surface's shape.
vec3 silt_reflection(vec3 way, float roughness) {
    way = way * mat3(camera.to_eye);
    vec2 place = way.xz / (abs(way.y) + 0.25);
    float banks = sin(2.1 * place.x + 1.7 * sin(1.3 * place.y)) * sin(1.7 * place.y + 1.4 * sin(1.9 * place.x));
    float cloud = mix(smoothstep(0.05, 0.55, banks), 0.25, min(2.5 * roughness, 1.0));
    vec3 above = mix(vec3(1.0, 1.2, 1.4), vec3(0.3, 0.55, 1.0), sqrt(abs(way.y)));
    float horizon = 0.06 + roughness;
    return mix(lights.ground, mix(above, vec3(3.2), cloud), smoothstep(-horizon, horizon, way.y));
}

vec3 silt_skylight(vec3 normal) { return vec3(0.34 + 0.12 * dot(normal, silt_up())); }
#endif

// The sun

#ifdef SILT_SHADOWED
// The share of the four nearest texels of the shadow map that lie no nearer the sun than `held`.
#ifdef SILT_GATHERS
uniform sampler2D silt_shadows;

float silt_lit_share(vec2 place, float held) {
    vec2 size = vec2(textureSize(silt_shadows, 0));
    vec2 corner = floor(place * size + 0.5);
    vec2 along = place * size + 0.5 - corner;
    vec4 lit = step(held, textureGather(silt_shadows, corner / size));
    return mix(mix(lit.w, lit.z, along.x), mix(lit.x, lit.y, along.x), along.y);
}
#else
uniform highp sampler2DShadow silt_shadows;

float silt_lit_share(vec2 place, float held) { return textureLod(silt_shadows, vec3(place, held), 0.0); }
#endif

// Past what is opaque, from 1 or 4 samples.
float silt_sun_visibility(vec3 x, vec3 normal, int samples) {
    float texel = 1.0 / float(textureSize(silt_shadows, 0).x);
    float metres = texel / length(vec3(lights.to_shadow[0].x, lights.to_shadow[1].x, lights.to_shadow[2].x));
    vec3 place = (lights.to_shadow * vec4(x + 2.0 * metres * normal, 1.0)).xyz;
    float held = (place.z - 1.5 * metres) / (place.z - 1.5 * metres + lights.sun_distance);
    float lit = 0.0;
    for (int k = 0; k < samples; k++) {
        lit += silt_lit_share(place.xy + texel * (1.5 * vec2(k & 1, k >> 1) - 0.75), min(held, 1.0));
    }
    vec2 edge = smoothstep(0.45, 0.5, abs(place.xy - 0.5));
    return max(lit / float(samples), max(edge.x, edge.y));
}
#else
float silt_sun_visibility(vec3 x, vec3 normal, int samples) { return 1.0; }
#endif

uniform sampler2D silt_veil; // see veil.glsl
uniform sampler2D silt_veil_place;
uniform sampler2D silt_smoke; // its optical depth, and that times the first two powers of its depth

// Towards the sun, through liquids and smoke. It is negative where a liquid focuses the light.
vec3 silt_optical_depth(vec3 x) {
    vec3 place = (lights.to_shadow * vec4(x, 1.0)).xyz;
    vec3 sum = vec3(0.0);
#ifdef SILT_VEILED
    vec4 veil = textureLod(silt_veil, place.xy, 0.0);
    vec2 slab = textureLod(silt_veil_place, place.xy, 0.0).xy;
    sum += (veil.rgb - veil.a) * clamp((place.z / lights.sun_distance - 1.0 - slab.x) / max(slab.y, 1e-4), 0.0, 1.0);
#endif
#ifdef SILT_SMOKY
    // The smoke is taken for an even slab with the same mean depth and variance.
    vec3 moments = textureLod(silt_smoke, place.xy, 0.0).xyz;
    vec2 means = moments.yz / max(moments.x, 1e-6);
    float width = sqrt(12.0 * max(means.y - means.x * means.x, 1e-3));
    sum += moments.x * clamp(0.5 + ((place.z - lights.smoke_depths.x) / lights.smoke_depths.y - means.x) / width, 0.0, 1.0);
#endif
    vec2 edge = smoothstep(0.45, 0.5, abs(place.xy - 0.5));
    return sum * (1.0 - max(edge.x, edge.y));
}
