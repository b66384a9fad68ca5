// A CSV file with a row for each frame, in order, to which several programs may add at once.
#pragma once

#include "base/os/lock.h"
#include "base/os/output.h"
#include "base/text.h"

typedef struct frame_table {
    char path[OS_PATH_MAX]; // with no links, so that replacing the file leaves those alone
    os_output stream;       // open only for a pipe or a device, which takes rows as they come
    os_locks locks;
    text header;
    text tail;           // the line that the file was last known to end with
    uint64_t next_frame; // the first that may follow that line
    text waiting;        // rows that belong further up, in order
    uint64_t after_own;  // the frame after the last that was added
    uint32_t last_kept;  // the frame of the last row that was there when it was opened
    double merge_due;
    bool is_log; // a frame that is added again goes at the end
} frame_table;

// Each takes over `header`, and the table is to be closed even if they fail. They do what
// silt_stats_file_create and silt_stats_file_open say.
bool frame_table_create(frame_table *table, const char *path, text header, uint32_t first,
                        silt_error *error);
bool frame_table_open(frame_table *table, const char *path, text header, uint32_t first,
                      uint32_t last, bool replace, silt_error *error);
// `row` starts with its frame, and ends with a newline.
bool frame_table_add(frame_table *table, uint32_t frame, const char *row, silt_error *error);
bool frame_table_flush(frame_table *table, silt_error *error);
void frame_table_close(frame_table *table);
