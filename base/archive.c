#include "archive.h"

#include "list.h"

#include <math.h>

static void refuse(archive *file) {
    sticky_fail(file->errors, SILT_ERROR_INPUT, "it is damaged, at byte %zu of its state",
                file->at);
}

const void *archive_bytes(archive *file, const void *value, size_t size) {
    if (file->mode == ARCHIVE_WRITING &&
        (size > SIZE_MAX - file->at || !array_grow(&file->data, &file->size, file->at + size, 1))) {
        silt_out_of_memory(sticky_slot(file->errors));
    }
    if (size > file->size - file->at) {
        refuse(file);
    }
    if (!sticky_ok(file->errors) || !file->data) {
        return NULL;
    }
    uint8_t *stored = file->data + file->at;
    if (file->mode == ARCHIVE_WRITING) {
        memcpy(stored, value, size);
    }
    file->at += size;
    return stored;
}

uint64_t archive_peek(archive *file, uint64_t value, uint64_t most) {
    const void *stored = archive_bytes(file, &value, sizeof value);
    if (stored) {
        memcpy(&value, stored, sizeof value);
    }
    if (value > most) {
        refuse(file);
    }
    return sticky_ok(file->errors) ? value : 0;
}

const char *archive_name(archive *file, const char *name) {
    size_t size = (size_t)archive_peek(file, strlen(name) + 1, SIZE_MAX);
    const char *stored = archive_bytes(file, name, size);
    if (stored && (size == 0 || stored[size - 1] != '\0')) {
        refuse(file);
    }
    return !sticky_ok(file->errors) || !stored ? "" : file->mode == ARCHIVE_WRITING ? name : stored;
}

void archive_numbers(archive *file, double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        double value = 0;
        const void *stored = archive_bytes(file, &values[i], sizeof value);
        if (stored) {
            memcpy(&value, stored, sizeof value);
        }
        if (!isfinite(value)) {
            refuse(file);
        }
        values[i] = file->mode == ARCHIVE_READING ? value : values[i];
    }
}

void archive_long(archive *file, uint64_t *value, uint64_t most) {
    uint64_t stored = archive_peek(file, *value, most);
    *value = file->mode == ARCHIVE_READING ? stored : *value;
}

void archive_count(archive *file, uint32_t *value) {
    uint64_t wide = *value;
    archive_long(file, &wide, UINT32_MAX);
    *value = (uint32_t)wide;
}

void archive_flag(archive *file, bool *value) {
    uint64_t wide = *value;
    archive_long(file, &wide, 1);
    *value = wide;
}
