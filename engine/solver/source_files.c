#include "source_files.h"

#include "base/os/file.h"
#include "base/os/library.h"
#include "base/os/path.h"

#include <stdlib.h>
#include <string.h>

void find_sources(const char *library, const char *built_from, text *directory) {
    const char *file = built_from ? built_from : "";
    int folder = os_base_name(file) > file ? (int)(os_base_name(file) - file) - 1 : 0;
    if (os_is_absolute(file) && os_modified(file)) {
        text_add(directory, "%.*s", folder, file);
        return;
    }
    char *path = os_real_path(library);
    const char *own = path ? strrchr(path, '/') : NULL;
    for (int end = own ? (int)(own - path) : 0; end > 0 && folder && !directory->length; end--) {
        text candidate = {0};
        text_add(&candidate, "%.*s/%s", end, path, file);
        if (path[end] == '/' && os_modified(text_get(&candidate))) {
            text_add(directory, "%.*s/%.*s", end, path, folder, file);
        }
        text_free(&candidate);
    }
    if (own && !directory->length) {
        text_add(directory, "%.*s", (int)(own - path), path);
    }
    free(path);
}

uint64_t source_edited(const silt_source *source, const text *directory, uint64_t built,
                       text *path) {
    text_free(path);
    if (!source) {
        return 0;
    }
    bool whole = os_is_absolute(source->file);
    text_add(path, "%s%s%s", whole ? "" : text_get(directory), whole ? "" : "/", source->file);
    uint64_t saved = os_modified(text_get(path));
    return saved > built ? saved : 0;
}
