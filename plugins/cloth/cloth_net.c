#include "cloth_net.h"

#include <stdlib.h>

static void *checked(const net *cloth, void *memory) {
    if (!memory) {
        cloth->batch->refuse(cloth->batch, "there is no memory for this cloth");
    }
    return memory;
}

void *net_allocate(const net *cloth, size_t count, size_t size) {
    return checked(cloth, calloc(count + 1, size));
}

bool net_reserve(net *cloth, double points, double faces) {
    silt_batch *batch = cloth->batch;
    batch->resize(batch, points); // which refuses more than the device can hold
    if (!batch->field(batch, "position")) {
        return false;
    }
    point *more_points =
        checked(cloth, realloc(cloth->points, (size_t)(points + 1) * sizeof(point)));
    cloth->points = more_points ? more_points : cloth->points;
    face *more_faces = checked(cloth, realloc(cloth->faces, (size_t)(faces + 1) * sizeof(face)));
    cloth->faces = more_faces ? more_faces : cloth->faces;
    return more_points && more_faces;
}

void net_free(net *cloth) {
    free(cloth->points);
    free(cloth->faces);
}

bool net_find_fans(const net *cloth, net_fans *fans) {
    uint32_t count = 3 * cloth->face_count;
    fans->starts = net_allocate(cloth, cloth->point_count + 1, sizeof *fans->starts);
    fans->entries = net_allocate(cloth, count, sizeof *fans->entries);
    if (!fans->starts || !fans->entries) {
        net_free_fans(fans);
        return false;
    }
    for (uint32_t at = 0; at < count; at++) {
        fans->starts[cloth->faces[at / 3].corners[at % 3]]++;
    }
    for (uint32_t p = 0; p < cloth->point_count; p++) {
        fans->starts[p + 1] += fans->starts[p];
    }
    for (uint32_t at = count; at-- > 0;) {
        fans->entries[--fans->starts[cloth->faces[at / 3].corners[at % 3]]] = at;
    }
    return true;
}

void net_free_fans(net_fans *fans) {
    free(fans->starts);
    free(fans->entries);
    *fans = (net_fans){0};
}

static uint32_t find_twin(const net *cloth, const net_fans *fans, uint32_t edge) {
    uint32_t from = cloth->faces[edge / 3].corners[(edge + 1) % 3];
    uint32_t to = cloth->faces[edge / 3].corners[(edge + 2) % 3];
    uint32_t twin = NET_NONE;
    uint32_t found = 0;
    for (uint32_t at = fans->starts[from]; at < fans->starts[from + 1]; at++) {
        uint32_t f = fans->entries[at] / 3;
        for (uint32_t k = 1; k < 3 && f != edge / 3; k++) {
            if (cloth->faces[f].corners[(fans->entries[at] + k) % 3] == to) {
                twin = 3 * f + (fans->entries[at] + 3 - k) % 3;
                found++;
            }
        }
    }
    return found == 1 ? twin : NET_NONE;
}

uint32_t *net_pair_edges(const net *cloth) {
    net_fans fans;
    if (!net_find_fans(cloth, &fans)) {
        return NULL;
    }
    uint32_t *twins = net_allocate(cloth, 3 * (size_t)cloth->face_count, sizeof *twins);
    for (uint32_t edge = 0; twins && edge < 3 * cloth->face_count; edge++) {
        twins[edge] = find_twin(cloth, &fans, edge);
    }
    net_free_fans(&fans);
    return twins;
}
