#include "mesh_materials.h"

#include "base/hash.h"
#include "base/os/file.h"

#include <ctype.h>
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

static void find_in_library(const material_source *from, const char *material,
                            char name[OS_PATH_MAX]) {
    char word[OS_PATH_MAX];
    bool wanted = false;
    const char *line = from->library + (strncmp(from->library, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
    for (; *(line += strspn(line, " \t\r\n")); line += strcspn(line, "\r\n")) {
        const char *rest = after_keyword(line, "newmtl");
        if (rest) {
            mesh_copy_name(rest, word);
            wanted = strcmp(word, material) == 0;
        } else if (wanted && (rest = after_keyword(line, "map_Kd"))) {
            mesh_copy_name(skip_options(rest), word);
            if (!word[0] || !os_path_beside(from->named, word, name)) {
                name[0] = 0;
            }
            return;
        }
    }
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
        if (aiGetMaterialString(material, AI_MATKEY_NAME, &said) == aiReturn_SUCCESS) {
            find_in_library(from, said.data, name);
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
    *found = (mesh_materials){0};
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
