#include "options.h"

#include "base/os/system.h"
#include "base/text.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct option option;
struct option {
    const char *name;
    const char *value; // as help shows it; NULL if it takes none
    const char *help;
    unsigned commands;
    // Returns false if the value is malformed.
    bool (*parse)(options *given, const option *self, const char *value);
    size_t member;
};

static void *member_of(options *given, const option *self) {
    return (char *)given + self->member;
}

static bool parse_flag(options *given, const option *self, const char *value) {
    (void)value;
    *(bool *)member_of(given, self) = true;
    return true;
}

static bool parse_text(options *given, const option *self, const char *value) {
    *(const char **)member_of(given, self) = value;
    return value[0] != '\0';
}

// Adds "KEY=VALUE", or with no key just the value.
static bool append(list *strings, const char *key, const char *value) {
    text item = {0};
    text_add(&item, "%s%s%s", key, key[0] ? "=" : "", value);
    bool added = !item.failed && list_add(strings, item.data);
    if (!added) {
        text_free(&item);
    }
    return added;
}

static bool parse_item(options *given, const option *self, const char *value) {
    return append(member_of(given, self), "", value);
}

// --NAME VALUE is short for --set NAME=VALUE.
static bool parse_scene_key(options *given, const option *self, const char *value) {
    return append(&given->overrides, self->name + 2, value);
}

// Reads the digits at *cursor, and moves past them.
static bool scan_number(const char **cursor, uint32_t *number) {
    size_t digits = strspn(*cursor, "0123456789");
    *number = (uint32_t)strtoul(*cursor, NULL, 10);
    *cursor += digits;
    return digits > 0 && digits < 10;
}

static bool scan_pair(const char *value, uint32_t pair[2]) {
    if (!scan_number(&value, &pair[0]) || (*value != 'x' && *value != 'X')) {
        return false;
    }
    value++;
    return scan_number(&value, &pair[1]) && !*value;
}

static bool parse_size(options *given, const option *self, const char *value) {
    uint32_t sides[2] = {0};
    char pair[32];
    bool parsed = scan_pair(value, sides);
    snprintf(pair, sizeof pair, "[%u, %u]", sides[0], sides[1]);
    return parsed && parse_scene_key(given, self, pair);
}

static bool parse_sheet(options *given, const option *self, const char *value) {
    (void)self;
    return scan_pair(value, given->sheet) && given->sheet[0] - 1 < 16384 &&
           given->sheet[1] - 1 < 16384;
}

static bool parse_scene_flag(options *given, const option *self, const char *value) {
    (void)value;
    return parse_scene_key(given, self, "true");
}

static bool parse_frames(options *given, const option *self, const char *value) {
    (void)self;
    uint32_t first = 0;
    given->has_frames = scan_number(&value, &first);
    given->has_first_frame = *value == ':';
    if (!given->has_first_frame) {
        given->first_frame = 0;
        given->last_frame = first - 1;
        return given->has_frames && first > 0 && !*value;
    }
    value++;
    given->first_frame = first;
    return given->has_frames && scan_number(&value, &given->last_frame) && !*value &&
           first <= given->last_frame;
}

static bool parse_count(options *given, const option *self, const char *value) {
    uint32_t *count = member_of(given, self);
    return scan_number(&value, count) && !*value && *count > 0;
}

static bool parse_device(options *given, const option *self, const char *value) {
    (void)self;
    uint32_t index = 0;
    bool parsed = scan_number(&value, &index) && !*value;
    given->device = (int)index;
    return parsed;
}

static bool parse_backend(options *given, const option *self, const char *value) {
    (void)self;
    static const char *const names[] = {[SILT_BACKEND_AUTO] = "auto",
                                        [SILT_BACKEND_COMPUTE] = "compute",
                                        [SILT_BACKEND_FRAGMENT] = "fragment"};
    for (given->backend = 0; given->backend < SILT_COUNT(names); given->backend++) {
        if (strcasecmp(value, names[given->backend]) == 0) {
            return true;
        }
    }
    return false;
}

static bool parse_format(options *given, const option *self, const char *value) {
    (void)self;
    given->format = strcasecmp(value, "png") == 0   ? FORMAT_PNG
                    : strcasecmp(value, "exr") == 0 ? FORMAT_EXR
                                                    : FORMAT_UNSAID;
    return given->format != FORMAT_UNSAID;
}

// In the order of their bits. Each may be a plural too.
static const char *const pass_names[] = {"depth", "normal", "motion", "id"};

static uint32_t pass_named(const char *name, size_t length) {
    length -= length > 1 && (name[length - 1] == 's' || name[length - 1] == 'S');
    for (size_t i = 0; i < SILT_COUNT(pass_names); i++) {
        if (strncasecmp(name, pass_names[i], length) == 0 && !pass_names[i][length]) {
            return 1U << i;
        }
    }
    return length == 3 && strncasecmp(name, "all", 3) == 0 ? SILT_ALL_PASSES : 0;
}

static bool parse_passes(options *given, const option *self, const char *value) {
    (void)self;
    uint32_t pass = 0;
    do {
        size_t length = strcspn(value, ", ");
        pass = pass_named(value, length);
        given->passes |= pass;
        value += length + strspn(value + length, ", ");
    } while (pass && *value);
    return pass != 0;
}

void options_name_passes(uint32_t passes, char names[32]) {
    char *end = names;
    stpcpy(names, "none");
    for (size_t i = 0; i < SILT_COUNT(pass_names); i++) {
        if (passes >> i & 1) {
            end = stpcpy(stpcpy(end, end == names ? "" : ","), pass_names[i]);
        }
    }
}

enum { BATCH = RECORD | RUN, SCENE = BATCH | VIEW | BENCH, ALL = SCENE | SOLVERS | INFO | CHECK };

#define AT(member) offsetof(options, member)

static const option table[] = {
    {"--output", "DIR", "where the frames go, or a .mp4, .mov or .gif; -o for short", RECORD,
     parse_text, AT(output)},
    {"--output", "DIR", "where screenshots and recordings go; -o for short", VIEW, parse_text,
     AT(output)},
    {"--force", NULL, "replace frames that exist", BATCH, parse_flag, AT(force)},
    {"--skip-existing", NULL, "keep frames that exist, and write the others", BATCH, parse_flag,
     AT(skip_existing)},
    {"--format", "png|exr", "of the frames; exr is linear, premultiplied half floats", RECORD,
     parse_format, 0},
    {"--passes", "LIST", "more channels for exr: any of depth,normal,motion,id, or all", RECORD,
     parse_passes, 0},
    {"--transparent", NULL, "leave the background out, and write alpha", RECORD | VIEW,
     parse_scene_flag, 0},
    {"--sheet", "CxR", "one PNG of so many columns and rows of frames", RECORD, parse_sheet, 0},
    {"--loop", NULL, "make the last frame lead into the first", RECORD, parse_flag, AT(loop)},
    {"--frames", "N|A:B", "frames 0 to N-1, or A to B; frame k is at time k/fps", BATCH | VIEW,
     parse_frames, 0},
    {"--paused", NULL, "start paused", VIEW, parse_flag, AT(paused)},
    {"--timeline-memory", "MIB", "for the checkpoints behind the timeline; 256 by default", VIEW,
     parse_count, AT(timeline_mib)},
    {"--fps", "F", "frames per simulated second, such as 24 or 30000/1001", SCENE, parse_scene_key,
     0},
    {"--size", "WxH", "of the picture, in pixels", SCENE, parse_size, 0},
    {"--supersample", "N", "draw each pixel as the mean of N x N, up to 4", SCENE, parse_scene_key,
     0},
    {"--seed", "S", "for everything random", SCENE, parse_scene_key, 0},
    {"--set", "KEY=VALUE", "any scene key, such as groups.discs.params.restitution=1", SCENE,
     parse_item, AT(overrides)},
    {"--export", "PATTERN",
     "a file per frame, as out/p_%04d.csv, .ply, .vtk or .obj; or one cache.usda", BATCH,
     parse_text, AT(export_pattern)},
    {"--stats", "FILE.csv", "a row per frame: time, count, energy, momentum and more", BATCH,
     parse_text, AT(stats)},
    {"--checkpoint", "FILE", "save the last frame's state; a %04d in FILE numbers it", BATCH,
     parse_text, AT(checkpoint)},
    {"--checkpoint-every", "N", "and that of every Nth frame", BATCH, parse_count,
     AT(checkpoint_every)},
    {"--resume", "FILE", "carry on from a checkpoint", BATCH, parse_text, AT(resume)},
    {"--same-renderer", NULL, "fail unless the checkpoint was made on this renderer and backend",
     BATCH, parse_flag, AT(same_renderer)},
    {"--count", "N", "resize a benchmark scene to this many particles", SCENE, parse_count,
     AT(count)},
    {"--json", NULL, "print the results as JSON", BENCH, parse_flag, AT(json)},
    {"--backend", "auto|compute|fragment", "auto falls back to fragment, and says so", SCENE | INFO,
     parse_backend, 0},
    {"--device", "N", "which GPU, as `silt info` numbers them", BATCH | BENCH | INFO | CHECK,
     parse_device, 0},
    {"--gles", NULL, "use OpenGL ES even where there is desktop OpenGL", SCENE | INFO, parse_flag,
     AT(gles)},
    {"--plugin-path", "DIR", "look here for solvers first; may be repeated",
     SCENE | SOLVERS | CHECK, parse_item, AT(plugin_paths)},
    {"--allow-plugin", NULL, "let the scene file load a " OS_LIBRARY_SUFFIX " by path", SCENE,
     parse_flag, AT(allow_plugin)},
    {"--gl-debug", NULL, "stop at any OpenGL debug message", SCENE, parse_flag, AT(gl_debug)},
    {"--dump-shaders", "DIR", "save every assembled shader in this directory", SCENE, parse_text,
     AT(shader_directory)},
    {"--quiet", NULL, "show no progress", SCENE, parse_flag, AT(quiet)},
    {"--help", NULL, "show this; -h for short", ALL, parse_flag, AT(help)},
};

static const option *find_option(const char *argument, size_t length, unsigned command_bit) {
    if (strcmp(argument, "-o") == 0 || strcmp(argument, "-h") == 0) {
        argument = argument[1] == 'o' ? "--output" : "--help";
        length = strlen(argument);
    }
    for (size_t i = 0; i < SILT_COUNT(table); i++) {
        if (strncmp(table[i].name, argument, length) == 0 && table[i].name[length] == '\0' &&
            (table[i].commands & command_bit)) {
            return &table[i];
        }
    }
    return NULL;
}

// Parses the option at **cursor, and moves the cursor to the last argument that it used.
static bool parse_option(options *given, const command *chosen, char ***cursor, silt_error *error) {
    const char *argument = **cursor;
    size_t length = strcspn(argument, "=");
    const option *found = find_option(argument, length, chosen->bit);
    if (!found) {
        return silt_fail(error, SILT_ERROR_INPUT, "%s has no option %.*s; see `silt %s --help`",
                         chosen->name, (int)length, argument, chosen->name);
    }
    const char *value = argument[length] ? argument + length + 1 : NULL;
    if (found->value && !value && (*cursor)[1] && strncmp((*cursor)[1], "--", 2) != 0) {
        value = *++*cursor;
    }
    if (!found->value != !value) {
        return silt_fail(error, SILT_ERROR_INPUT, "%s %s%s", found->name,
                         value ? "takes no value" : "needs ", value ? "" : found->value);
    }
    return found->parse(given, found, value) ||
           silt_fail(error, SILT_ERROR_INPUT, "%s expects %s (%s), not '%s'", found->name,
                     found->value, found->help, value);
}

bool options_parse(options *given, const command *chosen, char **arguments, silt_error *error) {
    *given = (options){.device = -1, .timeline_mib = SILT_TIMELINE_MIB};
    bool options_ended = false;
    for (char **cursor = arguments; *cursor; cursor++) {
        if (!options_ended && strcmp(*cursor, "--") == 0) {
            options_ended = true;
        } else if (!options_ended && (*cursor)[0] == '-') {
            if (!parse_option(given, chosen, &cursor, error)) {
                return false;
            }
        } else if (given->operand || !chosen->operand[0]) {
            return silt_fail(error, SILT_ERROR_INPUT, "did not expect '%s'; see `silt %s --help`",
                             *cursor, chosen->name);
        } else {
            given->operand = *cursor;
        }
    }
    bool required = chosen->operand[0] && chosen->operand[0] != '[';
    return given->help || given->operand || !required ||
           silt_fail(error, SILT_ERROR_INPUT, "usage: silt %s %s", chosen->name, chosen->operand);
}

static void free_list(list *strings) {
    for (size_t i = 0; i < strings->count; i++) {
        free(strings->items[i]);
    }
    list_free(strings);
}

void options_free(options *given) {
    free_list(&given->overrides);
    free_list(&given->plugin_paths);
}

void options_print_help(const command *chosen) {
    printf("usage: silt %s %s [OPTION...]\n\n%s\n\n", chosen->name, chosen->operand, chosen->help);
    for (size_t i = 0; i < SILT_COUNT(table); i++) {
        const option *row = &table[i];
        if (row->commands & chosen->bit) {
            int used = printf("  %s %s", row->name, row->value ? row->value : "");
            printf("%*s%s\n", used < 24 ? 24 - used : 2, "", row->help);
        }
    }
}
