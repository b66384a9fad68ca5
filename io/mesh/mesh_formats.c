#include "mesh_formats.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

static bool cut_short(silt_error *error, const char *sign) {
    return silt_fail(error, SILT_ERROR_INPUT, "the file is truncated: %s", sign);
}

static bool is_text(const mesh_bytes *file) {
    return strlen(file->data) == file->size;
}

static uint64_t little_endian(const char *bytes, size_t width) {
    uint64_t value = 0;
    while (width-- > 0) {
        value = value << 8 | (unsigned char)bytes[width];
    }
    return value;
}

// The first word of the last line that has one. A backslash joins two lines.
static const char *last_line(const mesh_bytes *file) {
    const char *text = file->data;
    size_t at = file->size;
    while (at > 0 && isspace((unsigned char)text[at - 1])) {
        at--;
    }
    for (; at > 0; at--) {
        size_t end = at - 1 - (at > 1 && text[at - 2] == '\r');
        if (strchr("\r\n", text[at - 1]) && text[at] != '\n' && !(end && text[end - 1] == '\\')) {
            break;
        }
    }
    return text + at + strspn(text + at, " \t");
}

// A vertex or a face has three values or more, and a face's corners all have the same form.
static bool is_whole_statement(const char *line) {
    static const char gaps[] = " \t\r\n\\";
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

// Assimp passes over a line that starts with a blank or a byte order mark, and reads a comment that
// ends in a backslash as going on. Materials are not used, so their files need not be sound.
static void tidy_obj(mesh_bytes *file) {
    const char *from = file->data + (strncmp(file->data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
    char *to = file->data;
    for (bool continued = false; *from;) {
        from += continued ? 0 : strspn(from, " \t");
        size_t length = strcspn(from, "\r\n"), whole = length + strspn(from + length, "\r\n");
        if (*from != '#' && strncmp(from, "mtllib", 6) != 0) {
            continued = length > 0 && from[length - 1] == '\\';
            memmove(to, from, whole);
            to += whole;
        }
        from += whole;
    }
    *to = '\0';
    file->size = (size_t)(to - file->data);
}

// Assimp drops a vertex that has a number such as .5, and so shifts all that follow.
static bool add_leading_zeros(mesh_bytes *file, silt_error *error) {
    size_t points = 0;
    for (size_t i = 1; i < file->size; i++) {
        points += file->data[i] == '.' && isspace((unsigned char)file->data[i - 1]);
    }
    if (points == 0) {
        return true;
    }
    char *data = realloc(file->data, file->size + points + 1);
    if (!data) {
        return silt_out_of_memory(error);
    }
    *file = (mesh_bytes){data, file->size + points};
    for (size_t i = file->size - points; points > 0; i--) {
        data[i + points] = data[i];
        if (data[i] == '.' && isspace((unsigned char)data[i - 1])) {
            data[i + --points] = '0';
        }
    }
    return true;
}

// OBJ has no counts and no end mark, so only a broken last line gives a cut away.
static bool prepare_obj(mesh_bytes *file, silt_error *error) {
    if (!is_text(file)) {
        return silt_fail(error, SILT_ERROR_INPUT, "it is not OBJ, which is plain text");
    }
    tidy_obj(file);
    if (file->size == 0) {
        return silt_fail(error, SILT_ERROR_INPUT, "the mesh has no faces");
    }
    const char *line = last_line(file), *joint = strrchr(line, '\\');
    if (!is_whole_statement(line) || (joint && !joint[1 + strspn(joint + 1, "\r\n")])) {
        return cut_short(error, "its last line is unfinished");
    }
    return add_leading_zeros(file, error);
}

// A binary file may begin with "solid" too, but the count in its header has a zero byte.
static bool prepare_stl(mesh_bytes *file, silt_error *error) {
    enum { HEADER = 84, TRIANGLE = 50 };
    uint64_t count = file->size >= HEADER ? little_endian(&file->data[HEADER - 4], 4) : 0;
    uint64_t needed = HEADER + TRIANGLE * count;
    if (needed != file->size && is_text(file)) {
        if (strncmp(file->data + strspn(file->data, " \t"), "solid", 5) != 0) {
            return silt_fail(error, SILT_ERROR_INPUT, "it is not STL: it must begin with 'solid'");
        }
        return strncmp(last_line(file), "endsolid", 8) == 0 ||
               cut_short(error, "it does not end with 'endsolid'");
    }
    if (needed > file->size) {
        return cut_short(error, "it has fewer triangles than its header says");
    }
    // Assimp refuses padding, which some programs add. Room for more triangles is not padding.
    file->size = file->size - needed < TRIANGLE ? needed : file->size;
    return true;
}

// Assimp finds any cut in the JSON, and in the buffers that it names.
static bool prepare_gltf(mesh_bytes *file, silt_error *error) {
    size_t end = file->size - 1;
    while (end > 0 && isspace((unsigned char)file->data[end])) {
        end--;
    }
    return file->data[end] == '}' ||
           silt_fail(error, SILT_ERROR_INPUT, "the file is truncated, or is not glTF");
}

static bool prepare_glb(mesh_bytes *file, silt_error *error) {
    if (strncmp(file->data, "glTF", 4) != 0) {
        return silt_fail(error, SILT_ERROR_INPUT, "it is not GLB: it must begin with 'glTF'");
    }
    return (file->size >= 12 && little_endian(&file->data[8], 4) <= file->size) ||
           cut_short(error, "it is shorter than its header says");
}

// Each record starts with the offset of its end, and one of zeros follows the last.
static bool has_all_records(const mesh_bytes *file) {
    enum { VERSION_AT = 23, FIRST_RECORD = 27, FIRST_WIDE_VERSION = 7500 };
    if (file->size < FIRST_RECORD) {
        return false;
    }
    size_t width = little_endian(&file->data[VERSION_AT], 4) >= FIRST_WIDE_VERSION ? 8 : 4;
    for (uint64_t at = FIRST_RECORD; at < file->size && file->size - at > 3 * width;) {
        uint64_t end = little_endian(&file->data[at], width);
        if (end <= at) {
            return end == 0;
        }
        at = end;
    }
    return false;
}

static bool has_balanced_braces(const char *text) {
    int64_t depth = 0;
    for (const char *at = text; *at; at++) {
        depth += (*at == '{') - (*at == '}');
        if (*at == '"' || *at == ';') {
            at = strchr(at + 1, *at == '"' ? '"' : '\n');
        }
        if (!at) {
            break;
        }
    }
    return depth == 0;
}

static bool prepare_fbx(mesh_bytes *file, silt_error *error) {
    if (strncmp(file->data, "Kaydara FBX Binary", 18) == 0) {
        return has_all_records(file) || cut_short(error, "its last record is missing");
    }
    return has_balanced_braces(file->data) || cut_short(error, "a brace is left open");
}

const mesh_format *mesh_format_of(const char *path, silt_error *error) {
    static const mesh_format formats[] = {
        {"obj", prepare_obj, false},  {"stl", prepare_stl, false}, {"ply", mesh_prepare_ply, false},
        {"gltf", prepare_gltf, true}, {"glb", prepare_glb, true},  {"fbx", prepare_fbx, false},
    };
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < SILT_COUNT(formats); i++) {
        if (strcasecmp(dot + 1, formats[i].extension) == 0) {
            return &formats[i];
        }
    }
    silt_fail(error, SILT_ERROR_INPUT,
              "a mesh file's name must end in .obj, .stl, .ply, .gltf, .glb or .fbx");
    return NULL;
}
