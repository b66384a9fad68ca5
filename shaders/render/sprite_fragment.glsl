// Shades one pixel of a disc, streak or sphere. Colours are linear, and premultiplied.

flat in vec4 silt_shape;
flat in vec4 silt_color;

#if defined(SILT_FOAM)
flat in vec4 silt_own_fleck;

void main() {
    silt_pixel = silt_fleck(silt_shape, silt_own_fleck, silt_color.a, silt_this_pixel());
}
#elif defined(SILT_FLAT)
#ifdef SILT_STREAKS
flat in vec3 silt_tail;
#endif
#ifdef SILT_FLIPBOOK
flat in vec2 silt_cell;
#endif
uniform sampler2D silt_texture;

#ifdef SILT_LIT
// As a puff of smoke, which scatters a little more light onwards than back.
vec3 silt_light_puff(vec2 pixel, float depth) {
    vec3 x = silt_unproject(pixel, depth);
    vec3 optical = silt_optical_depth(x);
    float phase = 1.0 + 0.35 * dot(silt_ray_of(pixel), camera.light);
    vec3 sky = 0.5 * (silt_skylight(silt_up()) + silt_skylight(-silt_ray_of(pixel)));
    return lights.sun * phase * silt_sun_visibility(x, vec3(0.0), 1) * exp(-optical) + sky * mix(exp(-0.25 * optical), vec3(1.0), 0.3);
}
#endif

void main() {
    vec2 pixel = silt_this_pixel();
#ifdef SILT_STREAKS
    vec2 streak = silt_tail.xy - silt_shape.xy;
    float along = clamp(dot(pixel - silt_shape.xy, streak) / max(dot(streak, streak), 1e-12), 0.0, 1.0);
    float depth = mix(silt_shape.z, silt_tail.z, along);
#else
    const vec2 streak = vec2(0.0);
    const float along = 0.0;
    float depth = silt_shape.z;
#endif

    // One below the smallest size is drawn at that size, and fades so as to keep its area.
    float r = max(silt_shape.w, SILT_MIN_RADIUS);
    float fade = silt_shape.w / r;
    float streaky = length(streak) / (length(streak) + r);
    float opacity = fade * mix(fade, 1.0, streaky) * silt_color.a;
#ifdef SILT_TEXTURED
    // The image's top leads a streak.
    vec2 down = length(streak) > 1.0 ? normalize(streak) : vec2(0.0, -1.0);
    vec2 offset = (pixel - silt_shape.xy - 0.5 * streak) * mat2(-down.y, down.x, down);
    vec2 extent = vec2(2.0 * r, 2.0 * r + length(streak));
    vec2 inside = clamp(0.5 * extent + 0.5 - abs(offset), 0.0, 1.0);
    vec2 place = 0.5 + offset / extent;
#ifdef SILT_FLIPBOOK
    // It keeps half a texel in from the cell's edge, so that the next frame does not show.
    vec2 texels = vec2(textureSize(silt_texture, 0)) / vec2(style.book.xy);
    float level = min(log2(texels.x / extent.x), floor(log2(min(texels.x, texels.y))));
    vec2 margin = min(0.5 * exp2(ceil(max(level, 0.0))) / texels, 0.5);
    place = (silt_cell + clamp(place, margin, 1.0 - margin)) / vec2(style.book.xy);
#else
    float level = log2(float(textureSize(silt_texture, 0).x) / extent.x);
#endif
    silt_pixel = textureLod(silt_texture, place, level) * vec4(silt_color.rgb, !style.additive) * inside.x * inside.y * opacity;
#else
    vec2 offset = pixel - silt_shape.xy - along * streak;
    float from_centre = length(offset);
    float coverage = clamp(r + 0.5 - from_centre, 0.0, 1.0) * (1.0 - streaky * along * along) * opacity;
    offset /= max(r, from_centre);
    float height2 = max(1.0 - dot(offset, offset), 0.0);

    // Shading that is finer than the pixels would only shimmer.
    float detail = smoothstep(0.5, 3.0, r);
#ifdef SILT_LIT
    silt_pixel = coverage * mix(1.0 / 3.0, height2 * height2, detail) * vec4(silt_color.rgb, !style.additive);
#else
    silt_pixel = coverage * (style.additive ? vec4(silt_color.rgb * mix(1.0, height2 * height2, detail), 0.0)
                                           : vec4(silt_shade(silt_color.rgb, vec3(offset, sqrt(height2)), 0.8 * detail), 1.0));
#endif
#endif

    float radius = silt_shape.w / silt_zoom(depth);
    radius *= camera.orthographic ? 1.0 : 1.0 / max(1.0 - silt_shape.w / camera.focal, 1e-3); // as seen at its centre
#if defined(SILT_OCCLUDES)
    vec2 along_sun = vec2(depth + radius - lights.smoke_depths.x, 0.5 * radius) / lights.smoke_depths.y;
    silt_pixel = -log(1.0 - min(silt_pixel.a, 0.99)) * vec4(1.0, along_sun.x, dot(along_sun, along_sun), 0.0);
#elif defined(SILT_LIT)
    silt_pixel.rgb *= silt_light_puff(pixel, depth + 0.5 * radius) + style.glow;
#else
    silt_pixel.rgb *= 1.0 + style.glow;
#endif
#if DIMENSIONS == 3 && !defined(SILT_OCCLUDES)
    silt_lay_translucent(depth, 2.0 * radius * style.soft);
#endif
}
#else
#ifdef SILT_LIQUID
flat in vec4 silt_diagonal;
flat in vec4 silt_off_diagonal;
#endif

void main() {
#ifdef SILT_LIQUID
    silt_ellipsoid = mat2x4(silt_diagonal, silt_off_diagonal);
#endif
#if DIMENSIONS == 2 && defined(SILT_THICKNESS)
    silt_pixel = vec4(silt_color.rgb, 1.0) * silt_blob(silt_shape, silt_this_pixel());
#else
    vec3 normal;
    float chord;
    float depth = silt_trace(silt_shape, silt_this_pixel(), normal, chord);
    if (depth <= 0.0) {
        discard;
    }
#if SILT_COLORS == 2
    silt_write_gbuffer(vec4(silt_color.rgb, 1.0), normal, 1.0, depth);
#else
    silt_depth = silt_encode_depth(depth);
#ifdef SILT_THICKNESS
    silt_pixel = vec4(silt_absorption(silt_color.rgb), style.depth_unit) * chord;
#else
    silt_pixel = vec4(depth, 0.0, 0.0, 0.0);
#endif
#endif
#endif
}
#endif
