// One stage in summing trial impulses. Each collider has a run of lanes for its impulse, and one for its
// moment. A lane takes every so-many-th element, or in later stages every so-many-th of the last stage's lanes.

#define LANES silt_args.y
#define RUN (i / LANES)

#ifdef SILT_FIRST_STAGE
#define COUNT (silt_args.z < 0 ? silt_args.x : int(silt_extents(max(silt_args.z, 0)).w))

void silt_run(int i) {
    int row = RUN / 2;
    int count = silt_floats(SILT_COLLIDERS, row, 7).w > 0.0 ? COUNT : 0;
    result = vec4(0.0);
    for (int j = i % LANES; j < count; j += LANES) {
        if (tried0(j).w == float(row + 1)) {
            result += RUN % 2 == 0 ? tried0(j) : tried1(j);
        }
    }
}
#else
void silt_run(int i) {
    result = vec4(0.0);
    for (int j = i % LANES; j < silt_args.x; j += LANES) {
        result += lanes(RUN * silt_args.x + j);
    }
}
#endif
