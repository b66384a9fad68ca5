// Assimp makes up or waits for ever for the rows that a PLY file lacks, and needs its vertices
// first.
#include "mesh_formats.h"
#include "ply_reader.h"

#include "base/os/system.h"

#include <stdlib.h>

static char *append(char *to, ply_span part) {
    size_t size = (size_t)(part.end - part.start);
    return (char *)memcpy(to, part.start, size) + size;
}

// Leaves only the vertices and the faces, in that order. Assimp takes first bytes of 10 or 13
// for part of the header's last line, so a binary body is given a byte of its own to start with.
static bool rewrite(const ply_file *in, mesh_bytes *file, silt_error *error) {
    const ply_element *vertices = ply_find(in, "vertex");
    const ply_element *faces = ply_find(in, "face");
    if (!vertices || !faces) {
        return silt_fail(error, SILT_ERROR_INPUT, "the mesh has no faces");
    }
    char *data = malloc(file->size + 128);
    if (!data) {
        return silt_out_of_memory(error);
    }
    char *end = data + sprintf(data, "ply\nformat %s 1.0\n", in->format);
    end = stpcpy(end, in->text ? "" : "element edge 1\nproperty uchar x\n");
    end = append(append(end, vertices->header), faces->header);
    end = append(stpcpy(end, in->text ? "end_header\n" : "end_header\n0"), vertices->body);
    end = stpcpy(end, in->text && end[-1] != '\n' ? "\n" : "");
    end = stpcpy(append(end, faces->body), "\n");
    free(file->data);
    file->data = data;
    file->size = (size_t)(end - data);
    return true;
}

bool mesh_prepare_ply(mesh_bytes *file, silt_error *error) {
    ply_file *in = ply_parse(file->data, file->size, error);
    const char *comment = in ? strstr(file->data, "comment TextureFile") : NULL;
    if (comment && comment < in->header.end) {
        mesh_copy_name(comment + strlen("comment TextureFile"), file->named);
    }
    bool prepared = in && rewrite(in, file, error);
    free(in);
    return prepared;
}
