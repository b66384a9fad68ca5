#include "mesh_materials.h"

#include "base/hash.h"
#include "base/os/file.h"
#include "base/srgb.h"
#include "io/number.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

void mesh_copy_name(const char *line, char name[OS_PATH_MAX]) {
    line += strspn(line, " \t\"");
    size_t size = strcspn(line, "\r\n");
    while (size > 0 && strchr(" \t\"", line[size - 1])) {
        size--;
    }
    size = size < OS_PATH_MAX ? size : 0;
    memcpy(name, line, size);
    name[size] = 0;
    for (char *slash = name; (slash = strchr(slash, '\\'));) {
        *slash = '/';
    }
}

bool materials_show_image(const mesh_materials *found, unsigned material) {
    return !found->chosen || (material < MAX_MATERIALS && found->hashes[material] == found->chosen);
}

#ifdef SILT_HAVE_ASSIMP
#include <assimp/scene.h>

typedef struct material_source {
    const struct aiScene *scene;
    const char *path;
    const char *named; // as in mesh_bytes
    char *library;     // the text of an OBJ file's, or NULL
} material_source;

// What follows the keyword, if the line starts with that.
static const char *after_keyword(const char *line, const char *keyword) {
    size_t size = strlen(keyword);
    return strncasecmp(line, keyword, size) == 0 && isblank((unsigned char)line[size]) ? line + size
                                                                                       : NULL;
}

// Options such as `-s 1 1 1` and `-clamp on` come before the name, which may have spaces.
static const char *skip_options(const char *at) {
    for (bool in_option = false;; in_option = true) {
        at += strspn(at, " \t");
        size_t size = strcspn(at, " \t\r\n");
        bool is_value = strspn(at, "0123456789.+-e") == size || after_keyword(at, "on") ||
                        after_keyword(at, "off");
        if (!isblank((unsigned char)at[size]) || !(*at == '-' || (in_option && is_value))) {
            return at;
        }
        at += size;
    }
}

// What follows the keyword among the material's statements, or NULL.
static const char *find_in_library(const material_source *from, unsigned index,
                                   const char *keyword) {
    struct aiString material;
    char word[OS_PATH_MAX];
    bool wanted = false;
    if (aiGetMaterialString(from->scene->mMaterials[index], AI_MATKEY_NAME, &material) !=
        aiReturn_SUCCESS) {
        return NULL;
    }
    const char *line = from->library + (strncmp(from->library, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
    for (; *(line += strspn(line, " \t\r\n")); line += strcspn(line, "\r\n")) {
        const char *rest = after_keyword(line, "newmtl");
        if (rest) {
            mesh_copy_name(rest, word);
            wanted = strcmp(word, material.data) == 0;
        } else if (wanted && (rest = after_keyword(line, keyword))) {
            return rest;
        }
    }
    return NULL;
}

// One number is a grey.
static bool parse_color(const char *at, float color[3]) {
    int count = 0;
    for (double level = 0; at && count < 3; count++) {
        char word[64];
        at += strspn(at, " \t");
        size_t size = strcspn(at, " \t\r\n");
        snprintf(word, sizeof word, "%.*s", size < sizeof word ? (int)size : 0, at);
        if (!parse_number(word, &level)) {
            break;
        }
        for (int k = count; k < 3; k++) {
            color[k] = (float)fmin(fmax(level, 0), 1);
        }
        at += size;
    }
    return count > 0;
}

// Assimp makes up a material for a file that has none: white for glTF, and otherwise by that name.
static bool read_color(const material_source *from, unsigned index, bool is_gltf, float color[3]) {
    const struct aiMaterial *material = from->scene->mMaterials[index];
    struct aiColor4D said;
    struct aiString name = {0};
    if (!is_gltf && !os_has_extension(from->path, ".fbx")) {
        return from->library && parse_color(find_in_library(from, index, "Kd"), color);
    }
    aiGetMaterialString(material, AI_MATKEY_NAME, &name);
    if (strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) == 0 ||
        aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, &said) != aiReturn_SUCCESS) {
        return false;
    }
    memcpy(color, (const float[]){said.r, said.g, said.b}, sizeof(float[3]));
    return !is_gltf || said.r != 1 || said.g != 1 || said.b != 1;
}

// Except in glTF, a vertex's colour or an image takes the place of the material's colour.
bool materials_color_part(const mesh_materials *found, const struct aiMesh *part, float *colors) {
    unsigned m = part->mMaterialIndex;
    const struct aiColor4D *own = part->mColors[0];
    bool textured = found->chosen && part->mTextureCoords[0] && materials_show_image(found, m);
    bool tinted = m < MAX_MATERIALS && found->colored[m] && (found->is_gltf || (!own && !textured));
    float white = 1;
    for (unsigned v = 0; colors && own && !found->is_gltf && v < part->mNumVertices; v++) {
        white = fmaxf(fmaxf(own[v].r, own[v].g), own[v].b) >= 2 ? 255 : white;
    }
    for (size_t v = 0; colors && v < part->mNumVertices; v++) {
        const float levels[] = {own ? own[v].r : 1, own ? own[v].g : 1, own ? own[v].b : 1};
        for (size_t k = 0; k < 3; k++) {
            float level = levels[k] / white * (tinted ? found->colors[m][k] : 1);
            colors[3 * v + k] = found->is_gltf ? linear_to_srgb(level) : level;
        }
    }
    return own || tinted;
}

// glTF names a file by a URI, in which %20 is a space.
static void decode_uri(char *name) {
    char *to = name;
    for (const char *at = name; *at; at++) {
        bool escaped =
            *at == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2]);
        *to++ = (char)(escaped ? strtol((const char[]){at[1], at[2], 0}, NULL, 16) : *at);
        at += escaped ? 2 : 0;
    }
    *to = 0;
}

// Leaves the name empty if the material has no image.
static void name_image(const material_source *from, unsigned index, char name[OS_PATH_MAX]) {
    const struct aiMaterial *material = from->scene->mMaterials[index];
    struct aiString said;
    name[0] = 0;
    if (os_has_extension(from->path, ".ply")) {
        mesh_copy_name(from->named, name);
    } else if (from->library) {
        const char *rest = find_in_library(from, index, "map_Kd");
        char word[OS_PATH_MAX];
        mesh_copy_name(rest ? skip_options(rest) : "", word);
        if (!word[0] || !os_path_beside(from->named, word, name)) {
            name[0] = 0;
        }
    } else if (aiGetMaterialString(material, AI_MATKEY_TEXTURE_DIFFUSE(0), &said) ==
               aiReturn_SUCCESS) {
        mesh_copy_name(said.data, name);
        if (!os_has_extension(from->path, ".fbx")) {
            decode_uri(name);
        }
    }
}

// One that is inside the file goes by its number after a star, or in FBX by the name that it had.
static const struct aiTexture *find_inside(const struct aiScene *scene, const char *name) {
    for (unsigned i = 0; i < scene->mNumTextures; i++) {
        char own[OS_PATH_MAX];
        mesh_copy_name(scene->mTextures[i]->mFilename.data, own);
        if (scene->mTextures[i]->mHeight == 0 &&
            (name[0] == '*' ? strtoul(name + 1, NULL, 10) == i : strcmp(own, name) == 0)) {
            return scene->mTextures[i];
        }
    }
    return NULL;
}

static char *read_library(const char *path, const char *named) {
    char joined[OS_PATH_MAX];
    return os_has_extension(path, ".obj") && named[0] && os_path_beside(path, named, joined) &&
                   os_file_size(joined) > 0
               ? os_read_file(joined, 1 << 20, &(size_t){0}, NULL)
               : NULL;
}

void materials_read(mesh_materials *found, const struct aiScene *scene, const char *path,
                    const mesh_bytes *file) {
    material_source from = {scene, path, file->named, read_library(path, file->named)};
    *found = (mesh_materials){.is_gltf = os_has_extension(path, ".gltf") ||
                                         os_has_extension(path, ".glb")};
    uint64_t faces[MAX_MATERIALS] = {0};
    unsigned count = scene->mNumMaterials < MAX_MATERIALS ? scene->mNumMaterials : MAX_MATERIALS;
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        const struct aiMesh *part = scene->mMeshes[i];
        if (part->mMaterialIndex < count && part->mTextureCoords[0]) {
            faces[part->mMaterialIndex] += part->mNumFaces;
        }
    }
    unsigned best = 0;
    for (unsigned m = 0; m < count; m++) {
        found->colored[m] = read_color(&from, m, found->is_gltf, found->colors[m]);
        name_image(&from, m, found->name);
        if (found->name[0] && faces[m] > 0) {
            found->hashes[m] = hash_bytes(HASH_START, found->name, strlen(found->name));
            unsigned first = 0;
            while (found->hashes[first] != found->hashes[m]) {
                first++;
            }
            faces[first] += first < m ? faces[m] : 0;
            found->image.has_others |= found->chosen && first == m;
            best = !found->chosen || faces[first] > faces[best] ? first : best;
            found->chosen = found->hashes[best];
        }
    }
    if (found->chosen) {
        name_image(&from, best, found->name);
        const struct aiTexture *inside = find_inside(scene, found->name);
        found->image.file = inside ? NULL : found->name;
        found->image.bytes = inside ? (const uint8_t *)inside->pcData : NULL;
        found->image.size = inside ? inside->mWidth : 0;
    }
    free(from.library);
}
#endif
