#include "mesh_formats.h"

#include "base/error.h"

#include <string.h>

enum { GLB_HEADER = 20 };            // with that of the first chunk, which is the JSON
enum { IN_ROOT = 1, IN_A_SKIN = 3 }; // depths of brackets

static const char *closing_quote(const char *at) {
    for (at++; *at && *at != '"'; at++) {
        at += at[0] == '\\' && at[1];
    }
    return at;
}

static bool begins_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

// glTF lets a skin leave out its inverse bind matrices, but Assimp 5.2 then crashes.
bool mesh_prepare_gltf(mesh_bytes *file, silt_error *error) {
    bool binary = file->size > GLB_HEADER && begins_with(file->data, "glTF");
    bool in_skins = false;
    bool has_matrices = false;
    int depth = 0;
    for (const char *at = file->data + (binary ? GLB_HEADER : 0); *at; at += *at != '\0') {
        if (*at == '"') {
            in_skins = depth == IN_ROOT ? begins_with(at, "\"skins\"") : in_skins;
            has_matrices |= depth == IN_A_SKIN && begins_with(at, "\"inverseBindMatrices\"");
            at = closing_quote(at);
        } else if (*at == '{' || *at == '[') {
            has_matrices &= ++depth != IN_A_SKIN;
        } else if ((*at == '}' || *at == ']') && depth-- == IN_A_SKIN && in_skins &&
                   !has_matrices) {
            return silt_fail(error, SILT_ERROR_INPUT,
                             "a skin has no inverseBindMatrices; export it again with them");
        }
    }
    return true;
}
