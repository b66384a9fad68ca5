#include "skin.h"

#include <stdlib.h>
#include <string.h>

typedef struct face {
    uint32_t corners[3]; // in rising order
} face;

static int compare_faces(const void *a, const void *b) {
    return memcmp(a, b, sizeof(face));
}

static face face_opposite(const uint32_t *simplex, int opposite, int dimensions) {
    face made = {{0}};
    for (int k = 0; k < dimensions; k++) {
        uint32_t corner = simplex[k + (k >= opposite)];
        int at = k;
        for (; at > 0 && made.corners[at - 1] > corner; at--) {
            made.corners[at] = made.corners[at - 1];
        }
        made.corners[at] = corner;
    }
    made.corners[2] = made.corners[dimensions - 1];
    return made;
}

// An inner face comes twice, and the two cancel.
static size_t keep_unpaired(face *faces, size_t count) {
    qsort(faces, count, sizeof *faces, compare_faces);
    size_t kept = 0;
    for (size_t k = 0; k < count; k++) {
        bool paired = kept > 0 && compare_faces(&faces[kept - 1], &faces[k]) == 0;
        faces[kept] = faces[k];
        kept = paired ? kept - 1 : kept + 1;
    }
    return kept;
}

bool find_skin(silt_batch *batch, const silt_corners *simplices, uint32_t count, int dimensions) {
    size_t each = (size_t)dimensions + 1;
    face *faces = calloc(each * count, sizeof *faces);
    if (!faces) {
        return false;
    }
    for (size_t k = 0; k < each * count; k++) {
        faces[k] = face_opposite(simplices[k / each], (int)(k % each), dimensions);
    }
    size_t kept = keep_unpaired(faces, each * count);
    silt_corners *skin = batch->elements(batch, "skin", (double)kept);
    for (size_t k = 0; skin && k < kept; k++) {
        memcpy(skin[k], &faces[k], sizeof *faces);
    }
    free(faces);
    return true;
}
