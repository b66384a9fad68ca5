// Assimp passes over a line that starts with a blank or a byte-order mark, carries on a comment
// that ends in a backslash, and drops a vertex that has a number such as .5. So it is given a plain
// copy.
#include "mesh_formats.h"

#include "base/os/file.h"
#include "base/os/system.h"

#include <stdlib.h>

// A vertex or a face has three values or more, and a face's corners all have the same form.
static bool is_whole_statement(const char *line) {
    static const char gaps[] = " \t\n";
    if (!line[0] || !strchr("vf", line[0]) || !strchr(gaps, line[1])) {
        return true;
    }
    int values = 0, first_slashes = 0;
    for (const char *at = line + 1 + strspn(line + 1, gaps); *at && *at != '#'; values++) {
        int slashes = 0;
        for (; !strchr(gaps, *at); at++) {
            slashes += *at == '/';
        }
        first_slashes = values ? first_slashes : slashes;
        if (slashes < first_slashes || strchr("/-", at[-1])) {
            return false;
        }
        at += strspn(at, gaps);
    }
    return values >= 3;
}

// A backslash joins two lines. Returns false if the file ends after one.
static bool copy_statement(const char **cursor, char **end) {
    const char *from = *cursor;
    char *to = *end;
    bool continued = false;
    for (char before = 'v'; !strchr("\r\n", *from); from++) {
        continued = *from == '\\';
        if (continued) {
            from += strncmp(from + 1, "\r\n", 2) == 0 ? 2 : from[1] == '\r' || from[1] == '\n';
            continue;
        }
        if (*from == '.' && (before == ' ' || before == '\t')) {
            *to++ = '0';
        }
        *to++ = before = *from;
    }
    *cursor = from;
    *end = stpcpy(to, "\n");
    return !continued || *from;
}

// OBJ has no counts and no end mark, so only a broken last line gives a cut away. Assimp is not
// told of the materials' file, so that need not be valid.
bool mesh_prepare_obj(mesh_bytes *file, silt_error *error) {
    if (strlen(file->data) != file->size) {
        return silt_fail(error, SILT_ERROR_INPUT, "it is not OBJ, which is plain text");
    }
    char *data = calloc(file->size + file->size / 2 + 2, 1);
    if (!data) {
        return silt_out_of_memory(error);
    }
    char *last = data;
    char *end = data;
    bool finished = true;
    const char *from = file->data + (strncmp(file->data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
    for (; *(from += strspn(from, " \t\r\n")); from += strcspn(from, "\r\n")) {
        bool is_library = strncmp(from, "mtllib", 6) == 0;
        if (is_library && !file->named[0]) {
            mesh_copy_name(from + 6, file->named);
        } else if (*from != '#' && !is_library) {
            last = end;
            finished = copy_statement(&from, &end);
        }
    }
    free(file->data);
    file->data = data;
    file->size = (size_t)(end - data);
    return (end > data || silt_fail(error, SILT_ERROR_INPUT, "the mesh has no faces")) &&
           ((finished && is_whole_statement(last)) ||
            silt_fail(error, SILT_ERROR_INPUT,
                      "the file is truncated: its last line is unfinished"));
}

uint32_t mesh_count_obj_vertices(const char *path) {
    size_t size = 0;
    char *data = os_has_extension(path, ".obj") ? os_read_file(path, INT32_MAX, &size, NULL) : NULL;
    uint32_t count = 0;
    for (const char *at = data; at && *(at += strspn(at, " \t\r\n\xef\xbb\xbf"));
         at += strcspn(at, "\r\n")) {
        count += at[0] == 'v' && (at[1] == ' ' || at[1] == '\t');
    }
    free(data);
    return count;
}
