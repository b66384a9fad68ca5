// Adds one collider's reaction records (see press.glsl) to its running sums. Each lane has an impulse and a
// moment, and takes every so-many-th particle.

#define slots silt_args.x
#define lanes silt_args.y
#define key float(silt_args.z)
#define begun bool(silt_args.w)

void silt_run(int i) {
    bool moment = (i & 1) == 1;
    vec3 sum = vec3(0.0);
    for (int j = (i - silt_first) >> 1; j < slots; j += lanes) {
        if (reaction0(j).w == key) {
            sum += moment ? reaction1(j).xyz : reaction0(j).xyz;
        } else if (reaction2(j).w == key) {
            sum += moment ? reaction3(j).xyz : reaction2(j).xyz;
        }
    }
    result = vec4(begun ? before(i).xyz + sum : sum, 0.0);
}
