// Goes over the pixels of small spheres, in a compute pass. Each work group lists those of its batch of
// particles that are wanted, and then deals them out to teams of lanes. So no lane idles for a particle that
// is hidden, and a team's pixels lie together in memory.

#define silt_batch silt_args.x

// `box` has the left, bottom, right and top of its pixels.
bool silt_is_wanted(vec4 sphere, ivec4 box);
void silt_begin_particle(int i);
// `pixel` counts from the corner.
void silt_splat(int i, vec4 sphere, ivec2 pixel);

shared uint listed;
shared int listed_slots[SILT_GROUP_SIZE];
shared vec4 listed_spheres[SILT_GROUP_SIZE];
shared ivec4 listed_boxes[SILT_GROUP_SIZE];
#if defined(SILT_LIQUID)
shared mat2x4 listed_ellipsoids[SILT_GROUP_SIZE];
#elif defined(SILT_FOAM)
shared vec4 listed_flecks[SILT_GROUP_SIZE];
vec4 silt_own_fleck;
#endif

int silt_index_of(ivec2 pixel) { return pixel.y * int(camera.size.x) + pixel.x; }

vec2 silt_from_middle(ivec2 pixel) { return vec2(pixel) + 0.5 - 0.5 * camera.size; }

void list_if_wanted(int i) {
    vec4 place = silt_column0(i);
    vec4 sphere = vec4((camera.to_eye * vec4(place.xyz, 1.0)).xyz, place.w);
#ifdef SILT_FOAM
    sphere.w *= silt_size(silt_life(i));
    vec4 fleck = silt_begin_fleck(sphere, velocity(i), id(i));
#endif
#ifdef SILT_LIQUID
    vec4 bounds = silt_bound_ellipsoid(i, sphere);
#else
    vec4 bounds = silt_bound(sphere);
#endif
    ivec4 box = ivec4(clamp(ceil(bounds + 0.5 * camera.size.xyxy - 0.5), vec4(0.0), camera.size.xyxy));
    if (place.w > 0.0 && all(lessThan(box.xy, box.zw)) && silt_is_wanted(sphere, box)) {
        uint entry = atomicAdd(listed, 1u);
        listed_slots[entry] = i;
        listed_spheres[entry] = sphere;
        listed_boxes[entry] = box;
#if defined(SILT_LIQUID)
        listed_ellipsoids[entry] = silt_ellipsoid;
#elif defined(SILT_FOAM)
        listed_flecks[entry] = fleck;
#endif
    }
}

void silt_run(int invocation) {
    int local = invocation % SILT_GROUP_SIZE;
    int slot = invocation / SILT_GROUP_SIZE * silt_batch + local;
    if (local == 0) {
        listed = 0u;
    }
    barrier();
    if (local < silt_batch && slot < style.counts.w) {
        list_if_wanted(slot);
    }
    barrier();
    for (int entry = local / SILT_LANES, end = int(listed); entry < end; entry += SILT_GROUP_SIZE / SILT_LANES) {
        int i = listed_slots[entry];
        vec4 sphere = listed_spheres[entry];
        ivec4 box = listed_boxes[entry];
        ivec2 size = box.zw - box.xy;
        float per_row = 1.0 / float(size.x);
#if defined(SILT_LIQUID)
        silt_ellipsoid = listed_ellipsoids[entry];
#elif defined(SILT_FOAM)
        silt_own_fleck = listed_flecks[entry];
#endif
        silt_begin_particle(i);
        for (int k = local % SILT_LANES; k < size.x * size.y; k += SILT_LANES) {
            int row = int((float(k) + 0.5) * per_row);
            silt_splat(i, sphere, box.xy + ivec2(k - row * size.x, row));
        }
    }
}
