// Gives each of a liquid's particles the shape of its neighbourhood (after Yu and Turk 2013). The ellipsoid is the
// image of the unit ball under a symmetric matrix that is linear in the neighbours' covariance, so no eigenvectors
// are needed: it is flat in a sheet or a surface, and long in a stream.

#ifdef SILT_STEP_gather
void silt_run(int i) { result = silt_column0(min(int(order(i)), silt_count - 1)); }
#else
const float REACH = SILT_REACH; // in radii, as every length here is
const int MOST_IN_A_ROW = 96;   // which bounds the cost of a clump

// With the weight 1 - (d / reach)^3, within a liquid at rest.
const float FULL_WEIGHT = DIMENSIONS == 2 ? 0.471 * REACH * REACH : 0.262 * REACH * REACH * REACH;
const float FULL_VARIANCE = (DIMENSIONS == 2 ? 0.18 : 0.15) * REACH * REACH;

const float STREAK_SECONDS = 1.0 / 240.0;

float weight = 0.0;
vec3 mean = vec3(0.0);
vec3 squares = vec3(0.0);
vec3 products = vec3(0.0); // xy, yz and zx

// A row of cells may run past the end of the table, and on from its start.
void add_row(vec4 place, ivec3 from, ivec3 to) {
    int living = int(start(silt_table_size()));
    int first = int(start(silt_key_of(from)));
    int end = int(start(silt_key_of(to) + 1)) + (silt_key_of(to) < silt_key_of(from) ? living : 0);
    for (int k = first, last = min(end, first + MOST_IN_A_ROW); k < last; k++) {
        vec3 d = silt_vec3(vec(sorted(k < living ? k : k - living)) - vec(place)) / place.w;
        float q2 = dot(d, d) / (REACH * REACH);
        float w = max(1.0 - q2 * sqrt(q2), 0.0);
        weight += w;
        mean += w * d;
        squares += w * d * d;
        products += w * d * d.yzx;
    }
}

void silt_run(int i) {
    vec4 place = silt_column0(i);
    centre = place;
    diagonal = off_diagonal = vec4(0.0);
    if (!(place.w > 0.0)) {
        return;
    }
    ivec3 cell = silt_cell_of(place);
    ivec3 low = max(cell - 1, 0);
    ivec3 high = min(cell + 1, world.silt_last_cell.xyz);
    for (int z = low.z; z <= high.z; z++) {
        for (int y = low.y; y <= high.y; y++) {
            add_row(place, ivec3(low.x, y, z), ivec3(high.x, y, z));
        }
    }
    weight = max(weight, 1.0);
    mean /= weight;
    squares = max(squares / weight - mean * mean, 0.0) / FULL_VARIANCE;
    products = (products / weight - mean * mean.yzx) / FULL_VARIANCE;

    // Deep inside it is a ball, no larger than fills the gaps. With few neighbours it is drawn out along its path, which
    // also joins the layers of a falling stream.
    float offset = length(mean);
    float deep = DIMENSIONS == 2 ? smoothstep(0.5, 0.7, weight / FULL_WEIGHT) * (1.0 - smoothstep(0.6, 1.1, offset))
                                 : smoothstep(0.75, 0.9, weight / FULL_WEIGHT) * (1.0 - smoothstep(0.25, 0.5, offset));
    float loose = 1.0 - smoothstep(DIMENSIONS == 2 ? 0.45 : 0.3, DIMENSIONS == 2 ? 0.7 : 0.55, weight / FULL_WEIGHT);
    const float gain = DIMENSIONS == 2 ? 0.9 : 1.3;
    vec3 v = silt_vec3(velocity(i));
    float speed = length(v);
    float streak = loose * min(speed * STREAK_SECONDS / place.w, DIMENSIONS == 2 ? 5.0 : 2.0);
    float least = DIMENSIONS == 2 ? mix(1.7, 2.4, smoothstep(1.0, 3.0, weight)) : 0.95 - 0.17 * streak * (1.0 - smoothstep(1.0, 2.4, weight));
    vec3 along = v * sqrt(streak) / max(speed, 1e-20);
    vec3 axes = mix(least + gain * squares + along * along, vec3(DIMENSIONS == 2 ? 4.6 : 1.5), deep);
    vec3 shear = (gain * products + along * along.yzx) * (1.0 - deep);

    // Its centre goes to the neighbours' mean, which smooths a surface, and back out by what that would shrink it.
    vec3 shift = (1.0 - deep) * (0.85 - 0.55 * smoothstep(0.0, 0.9, offset) / max(offset, 1e-6)) * mean;
    vec3 rows = axes + abs(shear) + abs(shear.zxy); // Gershgorin's bound on the longest axis
    centre = vec4(place.xyz + place.w * shift, place.w * max(rows.x, max(rows.y, rows.z)));
    diagonal = vec4(axes, 1.0) * place.w;
    off_diagonal = vec4(shear * place.w, deep);
}
#endif
