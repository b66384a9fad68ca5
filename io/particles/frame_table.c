// A row that belongs at the end is appended. Any other means writing the file again, so those wait
// until that is a small share of the time.
#include "frame_table.h"

#include "base/os/process.h"
#include "io/runs_file.h"

#include <stdlib.h>

enum { WAIT_PER_MERGE = 20 }; // in times as long as the last merge took

static const uint64_t max_bytes = (uint64_t)1 << 32;

// With its newline. It is 0 at the end, and for a row that a crash cut short.
static size_t row_length(const char *row) {
    const char *end = strchr(row, '\n');
    return end ? (size_t)(end - row) + 1 : 0;
}

static uint64_t frame_of(const char *row) {
    return *row >= '0' && *row <= '9' ? strtoull(row, NULL, 10) : UINT64_MAX;
}

static char *read_table(const frame_table *table, silt_error *error) {
    size_t size = 0;
    if (os_exists(table->path)) {
        return os_read_file(table->path, max_bytes, &size, error);
    }
    char *nothing = calloc(1, 1);
    return nothing || silt_out_of_memory(error) ? nothing : NULL;
}

// NULL if it has other columns.
static const char *rows_of(const frame_table *table, const char *contents) {
    return strncmp(contents, table->header.data, table->header.length) == 0
               ? contents + table->header.length
               : NULL;
}

static void note_tail(frame_table *table, const char *line, size_t length, uint64_t next_frame) {
    table->tail.length = 0;
    text_add(&table->tail, "%.*s", (int)length, line);
    table->next_frame = next_frame;
}

static bool start_afresh(frame_table *table, silt_error *error) {
    note_tail(table, table->header.data, table->header.length, 0);
    return os_output_append(table->path, 0, table->header.data, table->header.length, error);
}

// Cuts the file before the first row that is of this frame or a later one.
static bool keep_before(frame_table *table, const char *contents, uint64_t frame,
                        silt_error *error) {
    const char *row = contents + table->header.length;
    note_tail(table, contents, table->header.length, 0);
    for (size_t length = 0; (length = row_length(row)) && frame_of(row) < frame; row += length) {
        note_tail(table, row, length, frame_of(row) + 1);
    }
    return os_output_append(table->path, *row ? (uint64_t)(row - contents) : OS_KEEP_ALL, "", 0,
                            error);
}

static uint32_t last_frame_in(const char *rows) {
    uint32_t last = 0;
    for (; row_length(rows); rows += row_length(rows)) {
        last = frame_of(rows) <= UINT32_MAX ? (uint32_t)frame_of(rows) : last;
    }
    return last;
}

// Its header may have a newline within quotes.
static bool has_only(const char *contents, uint32_t first, uint32_t last) {
    const char *row = contents;
    for (bool quoted = false; *row && (quoted || *row != '\n'); row++) {
        quoted ^= *row == '"';
    }
    for (row += *row != '\0'; row_length(row); row += row_length(row)) {
        if (frame_of(row) < first || frame_of(row) > last) {
            return false;
        }
    }
    return true;
}

static bool attach(frame_table *table, const char *path, text header, silt_error *error) {
    *table = (frame_table){.header = header};
    if (header.failed) {
        return silt_out_of_memory(error);
    }
    if (os_is_stream(path)) {
        if (!os_output_open(&table->stream, path, false, error)) {
            return false;
        }
        fputs(header.data, table->stream.stream);
        return true;
    }
    if (!os_output_append(path, OS_KEEP_ALL, "", 0, error)) {
        return false;
    }
    char *real = os_real_path(path);
    snprintf(table->path, sizeof table->path, "%s", real ? real : path);
    free(real);
    // Without locks, a run that has the file to itself still works.
    char runs[OS_PATH_MAX];
    if (os_path_beside(table->path, RUNS_FILE, runs)) {
        os_locks_open(&table->locks, runs, NULL);
    }
    return true;
}

bool frame_table_create(frame_table *table, const char *path, text header, uint32_t first,
                        silt_error *error) {
    bool ok = attach(table, path, header, error);
    table->is_log = true;
    if (ok && !table->stream.stream) {
        os_lock_take(&table->locks, LOCK_STATISTICS, false);
        char *contents = first ? read_table(table, NULL) : NULL;
        ok = contents && rows_of(table, contents) ? keep_before(table, contents, first, error)
                                                  : start_afresh(table, error);
        free(contents);
        os_lock_release(&table->locks, LOCK_STATISTICS);
    }
    return ok;
}

bool frame_table_open(frame_table *table, const char *path, text header, uint32_t first,
                      uint32_t last, bool replace, silt_error *error) {
    bool ok = attach(table, path, header, error);
    if (ok && !table->stream.stream) {
        os_lock_take(&table->locks, LOCK_STATISTICS, false);
        char *contents = read_table(table, error);
        if (!contents) {
            ok = false;
        } else if (rows_of(table, contents)) {
            note_tail(table, contents, table->header.length, 0);
            table->last_kept = last_frame_in(rows_of(table, contents));
        } else if (replace || has_only(contents, first, last)) {
            ok = start_afresh(table, error);
        } else {
            ok =
                silt_fail(error, SILT_ERROR_INPUT,
                          "%s has other columns, so its rows of other frames cannot be kept", path);
        }
        free(contents);
        os_lock_release(&table->locks, LOCK_STATISTICS);
    }
    return ok;
}

static void write_merged(frame_table *table, const char *old, FILE *stream) {
    fputs(table->header.data, stream);
    for (const char *own = table->waiting.data; *own || row_length(old);) {
        bool take_own = *own && (!row_length(old) || frame_of(own) <= frame_of(old));
        const char *row = take_own ? own : old;
        size_t length = row_length(row);
        if (!take_own || frame_of(own) == frame_of(old)) {
            old += row_length(old);
        }
        own += take_own ? length : 0;
        fwrite(row, 1, length, stream);
        if (!*own && !row_length(old)) {
            note_tail(table, row, length, frame_of(row) + 1);
        }
    }
}

static bool merge(frame_table *table, silt_error *error) {
    double began = os_seconds();
    char *contents = read_table(table, error);
    const char *rows = contents && *contents ? rows_of(table, contents) : contents;
    if (contents && !rows) {
        silt_fail(error, SILT_ERROR_FILE, "cannot write %s: something else has replaced it",
                  table->path);
    }
    os_output output;
    bool merged = rows && os_output_open(&output, table->path, true, error);
    if (merged) {
        write_merged(table, rows, output.stream);
        merged = os_output_close(&output, os_output_sync(&output, error), error);
    }
    free(contents);
    if (merged) {
        text_free(&table->waiting);
    }
    table->merge_due = os_seconds() + WAIT_PER_MERGE * (os_seconds() - began);
    return merged;
}

bool frame_table_flush(frame_table *table, silt_error *error) {
    if (table->stream.stream) {
        return os_output_flush(&table->stream, error);
    }
    if (table->waiting.failed || !table->waiting.length) {
        return !table->waiting.failed || silt_out_of_memory(error);
    }
    os_lock_take(&table->locks, LOCK_STATISTICS, false);
    bool merged = merge(table, error);
    os_lock_release(&table->locks, LOCK_STATISTICS);
    return merged;
}

static bool ends_as_it_did(const frame_table *table) {
    const text *tail = &table->tail;
    char *found = tail->failed ? NULL : malloc(tail->length);
    bool same = found && os_read_part(table->path, -(long)tail->length, found, tail->length) &&
                memcmp(found, tail->data, tail->length) == 0;
    free(found);
    return same;
}

bool frame_table_add(frame_table *table, uint32_t frame, const char *row, silt_error *error) {
    if (table->stream.stream) {
        fputs(row, table->stream.stream);
        return frame_table_flush(table, error);
    }
    bool again = frame < table->after_own;
    if (again && !frame_table_flush(table, error)) {
        return false;
    }
    table->after_own = (uint64_t)frame + 1;
    os_lock_take(&table->locks, LOCK_STATISTICS, false);
    bool at_end = (again && table->is_log) ||
                  (!table->waiting.length && frame >= table->next_frame && ends_as_it_did(table));
    bool appended = at_end && os_output_append(table->path, OS_KEEP_ALL, row, strlen(row), error);
    os_lock_release(&table->locks, LOCK_STATISTICS);
    if (at_end) {
        note_tail(table, row, strlen(row), table->after_own);
        return appended;
    }
    text_add(&table->waiting, "%s", row);
    return os_seconds() < table->merge_due || frame_table_flush(table, error);
}

void frame_table_close(frame_table *table) {
    frame_table_flush(table, NULL);
    if (table->stream.stream) {
        os_output_close(&table->stream, true, NULL);
    }
    os_locks_close(&table->locks);
    text_free(&table->header);
    text_free(&table->tail);
    text_free(&table->waiting);
}
