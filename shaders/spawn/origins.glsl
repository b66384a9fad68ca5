// Notes where a parent's path through the frame begins: its position and age, and its velocity and
// the time from the frame's start. One that is new is traced back to its birth. One that was already
// removed has a negative age.

#define FIRST_NEW_ID uint(silt_args.x)
#define NOW intBitsToFloat(silt_args.y)
#define ELDEST intBitsToFloat(silt_args.z)
#define JUST_BORN (silt_args.w != 0)

void silt_run(int i) {
    float back = JUST_BORN || (id(i) >= FIRST_NEW_ID && age(i) <= ELDEST) ? age(i) : 0.0;
    vec v = velocity(i) - world.gravity * back;
    silt_origin0 = vec4(silt_vec3(position(i) - 0.5 * (v + velocity(i)) * back),
                        JUST_BORN || alive(i) ? max(age(i) - back, 0.0) : -1.0);
    silt_origin1 = vec4(silt_vec3(v), NOW - back);
}
