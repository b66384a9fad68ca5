// The command line: one table behind parsing and help.
#pragma once

#include "base/list.h"

#include <silt/io.h>

enum { EXIT_FAILED = 1, EXIT_BAD_INPUT = 2 };

// A bit for each command, so that an option can say which ones take it.
enum { RECORD = 1, RUN = 2, VIEW = 4, BENCH = 8, SOLVERS = 16, INFO = 32, CHECK = 64 };

typedef enum picture_format { FORMAT_UNSAID, FORMAT_PNG, FORMAT_EXR } picture_format;

typedef struct options {
    const char *operand; // the scene, or the solver
    const char *output, *export_pattern, *stats, *shader_directory;
    const char *checkpoint, *resume;
    uint32_t checkpoint_every, sheet[2];
    picture_format format;
    uint32_t passes;
    bool has_frames, has_first_frame;
    uint32_t first_frame, last_frame;
    list overrides, plugin_paths; // of strings, owned
    silt_backend backend;
    int device;
    uint32_t count, timeline_mib;
    bool same_renderer, loop;
    bool allow_plugin, force, skip_existing, json, quiet, gl_debug, gles, paused, help;
} options;

typedef struct command {
    const char *name;
    const char *operand; // in brackets if it may be left out; empty if there is none
    const char *help;
    unsigned bit;
    int (*run)(const options *given);
} command;

bool options_parse(options *given, const command *chosen, char **arguments, silt_error *error);
void options_free(options *given);
void options_name_passes(uint32_t passes, char names[32]); // as --passes takes them
void options_print_help(const command *chosen);
