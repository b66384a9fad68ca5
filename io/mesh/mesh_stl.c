// Assimp returns part of an STL file that was cut short, and refuses one that is padded.
#include "mesh_formats.h"

enum { HEADER = 84, TRIANGLE = 50 };

static bool ends_in_endsolid(const char *at) {
    const char *last = at;
    for (; *(at += strspn(at, " \t\r\n")); at += strcspn(at, "\r\n")) {
        last = at;
    }
    return strncmp(last, "endsolid", 8) == 0;
}

// A binary file may begin with "solid" too, but the count in its header has a zero byte.
bool mesh_prepare_stl(mesh_bytes *file, silt_error *error) {
    uint32_t count = 0; // little-endian, as the machine is
    if (file->size >= HEADER) {
        memcpy(&count, file->data + HEADER - sizeof count, sizeof count);
    }
    uint64_t needed = HEADER + (uint64_t)TRIANGLE * count;
    bool ascii = needed != file->size && strlen(file->data) == file->size;
    if (ascii ? !ends_in_endsolid(file->data) : needed > file->size) {
        return silt_fail(error, SILT_ERROR_INPUT, "the file is truncated, or is not STL: %s",
                         ascii ? "it does not end with 'endsolid'"
                               : "it has fewer triangles than its header says");
    }
    if (!ascii && file->size - needed < TRIANGLE) { // room for more triangles is not padding
        file->size = (size_t)needed;
    }
    return true;
}
