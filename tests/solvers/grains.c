#include "grains.h"

void run_for(double seconds) {
    step((int)lround(60 * seconds), 1.0 / 60);
}

double rms_speed(void) {
    return sqrt(2 * stats().kinetic_energy / stats().mass);
}

double pile_depth(void) {
    return 2 * stats().potential_energy / (9.81 * stats().mass);
}

double mean_overlap(double period) {
    particles p = read_particles();
    double sum = 0;
    int pairs = 0;
    for (uint32_t i = 0; i < p.count; i++) {
        for (uint32_t j = 0; j < i; j++) {
            double reach = (double)p.radius[i] + p.radius[j];
            double dy = (double)p.x[i][1] - p.x[j][1];
            if (fabs(dy) < reach) {
                double dx = remainder((double)p.x[i][0] - p.x[j][0], period);
                double dz = remainder((double)p.x[i][2] - p.x[j][2], period);
                double overlap = 1 - sqrt(dx * dx + dy * dy + dz * dz) / reach;
                sum += fmax(overlap, 0);
                pairs += overlap > 0;
            }
        }
    }
    return pairs ? sum / pairs : 0;
}

double furthest_moved(particles before, particles after, double period) {
    REQUIRE(before.count == after.count);
    double furthest = 0;
    for (uint32_t i = 0; i < after.count; i++) {
        const float *a = before.x[i];
        const float *b = after.x[i];
        double moved = hypot(hypot(remainder(a[0] - b[0], period), a[1] - b[1]),
                             remainder(a[2] - b[2], period));
        REQUIRE(isfinite(moved));
        furthest = fmax(furthest, moved);
    }
    return furthest;
}
