// Shades one side of the glass colliders, as a layer of the film.

#define surfaces silt_input0 // as silt_write_gbuffer leaves them, with the depth in place of alpha
#define normals silt_input1

bool silt_draw() {
    const float IOR = 1.5;
    load_film();
    vec4 surface = silt_here(surfaces);
    float depth = surface.a;

    // A liquid's surface is drawn a little outside it, and so may come through a wall.
    if (depth == 0.0 || depth > 0.999 * film_place.z) {
        return true;
    }
    bool bare = film_place.x == film_place.y; // of any liquid
    bool in_front = depth < film_place.x + 2.0 * style.pitch;
    vec4 held = silt_here(normals);
    vec3 normal = normalize(held.xyz - 0.5);
    vec3 ray = silt_ray_of(silt_this_pixel());
    vec3 bent = refract(ray, normal, 1.0 / IOR);
    float cosine = clamp(-dot(ray, normal), 0.0, 1.0);

    // A wall has two faces, and is seen through more thickly towards its edge. A solid is a lens.
    bool solid = held.a > 0.5;
    float fresnel = fresnel_of(IOR, cosine, 0.0);
    fresnel = solid ? fresnel : 2.0 * fresnel / (1.0 + fresnel);
    vec3 sun = lights.sun * silt_sun_visibility(silt_unproject(silt_this_pixel(), depth), normal, 1);
    vec3 optical = -(log(max(surface.rgb, 0.1)) - 0.02) / max(-dot(bent, normal), 0.1) - log(1.0 - fresnel) + 0.6 * pow(1.0 - cosine + 1e-6, 4.0);
    float path = solid && !style.far_side && bare && film_place.x != NO_FILM ? 0.7 * (film_place.x - depth) : 0.004 * camera.target_distance;
    add_to_film(fresnel * mirrored(ray, normal, 0.0, sun), optical, path * silt_zoom(depth) * (bent - ray).xy, in_front);
    film_place.xy = bare ? vec2(depth) : film_place.xy;
    return true;
}
