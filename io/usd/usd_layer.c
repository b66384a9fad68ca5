#include "usd_layer.h"

#include "base/allocate.h"
#include "base/hash.h"
#include "base/os/output.h"
#include "base/os/system.h"

#include <errno.h>
#include <math.h>

// It heeds no locale, and is several times as fast as the C library's.
#define STB_SPRINTF_IMPLEMENTATION
#define STB_SPRINTF_STATIC
#define STB_SPRINTF_NOUNALIGNED
#include <stb/stb_sprintf.h>

enum { BUFFER_SIZE = 1 << 15, ELEMENT_SIZE = 128 };

// As it lies in the scratch file, after its text. No sample is at 0.
typedef struct sample {
    uint64_t next;
    uint64_t frame;
    uint64_t text, text_size;
} sample;

typedef struct usd_track {
    const usd_attribute *attribute;
    uint64_t head, tail;
    sample latest;
    uint64_t hash;      // of its values
    uint32_t put_frame; // when they were last given
} usd_track;

bool usd_layer_open(usd_layer *layer, const char *path, silt_error *error) {
    layer->path = path;
    layer->root.type = "Xform";
    layer->root.name = strdup("silt");
    layer->scratch = os_open_scratch(path, error);
    return layer->scratch && (layer->root.name || silt_out_of_memory(error));
}

static void free_prim(usd_prim *prim) {
    EACH (usd_prim, child, prim->children) {
        free_prim(child);
        free(child);
    }
    EACH (usd_track, track, prim->tracks) {
        free(track);
    }
    list_free(&prim->children);
    list_free(&prim->tracks);
    free(prim->name);
    free(prim->label);
}

void usd_layer_free(usd_layer *layer) {
    free_prim(&layer->root);
    if (layer->scratch) {
        fclose(layer->scratch);
    }
}

usd_prim *usd_child(const usd_prim *parent, const char *name) {
    EACH (usd_prim, child, parent->children) {
        if (strcmp(child->name, name) == 0) {
            return child;
        }
    }
    return NULL;
}

usd_prim *usd_define(usd_layer *layer, usd_prim *parent, const char *type, const char *name,
                     const char *uniforms) {
    if (!sticky_ok(&layer->errors)) {
        return NULL;
    }
    usd_prim *prim = usd_child(parent, name);
    if (prim) {
        return prim;
    }
    char *copy = strdup(name);
    prim = copy ? list_new(&parent->children, sizeof *prim, NULL) : NULL;
    if (!prim) {
        free(copy);
        silt_out_of_memory(sticky_slot(&layer->errors));
        return NULL;
    }
    *prim = (usd_prim){.name = copy, .type = type, .uniforms = uniforms};
    return prim;
}

static bool cannot_write(const usd_layer *layer, silt_error *error) {
    return silt_fail(error, SILT_ERROR_FILE, "cannot write %s: %s", layer->path, os_reason(errno));
}

static void write_at(usd_layer *layer, uint64_t at, const void *bytes, size_t size) {
    if (sticky_ok(&layer->errors) && (fseeko(layer->scratch, (off_t)at, SEEK_SET) != 0 ||
                                      fwrite(bytes, 1, size, layer->scratch) != size)) {
        cannot_write(layer, sticky_slot(&layer->errors));
    }
}

static void append(usd_layer *layer, const void *bytes, size_t size) {
    write_at(layer, layer->size, bytes, size);
    layer->size += size;
}

static char *format_element(char *end, const usd_attribute *attribute, const void *element) {
    end = stpcpy(end, attribute->width > 1 ? "(" : "");
    for (size_t k = 0; k < attribute->width; k++) {
        end = stpcpy(end, k ? "," : "");
        if (attribute->scalar == USD_UINT) {
            end += stbsp_sprintf(end, "%u", ((const uint32_t *)element)[k]);
        } else {
            float value = ((const float *)element)[k] + 0.0F; // never -0
            end += isfinite(value) ? stbsp_sprintf(end, "%.*g", attribute->digits, (double)value)
                                   : stbsp_sprintf(end, "%sinf", value < 0 ? "-" : "");
        }
    }
    return stpcpy(end, attribute->width > 1 ? ")" : "");
}

static void append_text(usd_layer *layer, const usd_attribute *attribute, const char *values,
                        size_t stride, size_t count) {
    if (attribute->scalar == USD_TOKEN) {
        append(layer, "\"", 1);
        append(layer, values, count);
        append(layer, "\"", 1);
        return;
    }
    static const char *const brackets[][2] = {
        [USD_ARRAY] = {"[", "]"}, [USD_SINGLE] = {"", ""}, [USD_MATRIX] = {"(", ")"}};
    char buffer[BUFFER_SIZE + ELEMENT_SIZE];
    char *end = stpcpy(buffer, brackets[attribute->shape][0]);
    for (size_t i = 0; i < count && sticky_ok(&layer->errors); i++) {
        end = format_element(stpcpy(end, i ? "," : ""), attribute, values + i * stride);
        if (end >= buffer + BUFFER_SIZE) {
            append(layer, buffer, (size_t)(end - buffer));
            end = buffer;
        }
    }
    append(layer, buffer, (size_t)(stpcpy(end, brackets[attribute->shape][1]) - buffer));
}

// The latest text, at this frame.
static void link_sample(usd_layer *layer, usd_track *track, uint32_t frame) {
    uint64_t at = layer->size;
    track->latest.frame = frame;
    append(layer, &track->latest, sizeof track->latest);
    if (track->tail) {
        write_at(layer, track->tail, &at, sizeof at);
    }
    if (sticky_ok(&layer->errors) && fflush(layer->scratch) != 0) {
        cannot_write(layer, sticky_slot(&layer->errors));
    }
    if (sticky_ok(&layer->errors)) {
        track->head = track->head ? track->head : at;
        track->tail = at;
    }
}

// A value that has not changed is left out. But USD interpolates floats, so there a run of equal
// values needs a sample at both ends.
static bool needs_closing(const usd_track *track, uint64_t latest, uint32_t frame) {
    return track->attribute->scalar == USD_FLOAT && latest < frame;
}

static void add_sample(usd_layer *layer, usd_track *track, uint32_t frame, const char *values,
                       size_t stride, size_t count) {
    const usd_attribute *attribute = track->attribute;
    size_t size = attribute->scalar == USD_TOKEN ? 1 : 4 * attribute->width;
    uint64_t hash = HASH_START;
    for (size_t i = 0; !attribute->every_frame && i < count; i++) {
        hash = hash_bytes(hash, values + i * stride, size);
    }
    track->put_frame = frame;
    if (track->head && !attribute->every_frame && hash == track->hash) {
        return;
    }
    if (track->head && needs_closing(track, track->latest.frame, layer->last)) {
        link_sample(layer, track, layer->last);
    }
    track->hash = hash;
    track->latest.text = layer->size;
    append_text(layer, attribute, values, stride, count);
    track->latest.text_size = layer->size - track->latest.text;
    link_sample(layer, track, frame);
}

static void add_blank(usd_layer *layer, usd_track *track, uint32_t frame) {
    const usd_attribute *attribute = track->attribute;
    if (attribute->shape == USD_ARRAY) {
        add_sample(layer, track, frame, attribute->blank, 4 * attribute->width,
                   attribute->blank_count);
    }
}

void usd_put(usd_layer *layer, usd_prim *prim, const usd_attribute *attribute, const void *values,
             size_t stride, size_t count) {
    if (!sticky_ok(&layer->errors)) {
        return;
    }
    usd_track *found = NULL;
    EACH (usd_track, track, prim->tracks) {
        found = track->attribute == attribute ? track : found;
    }
    if (!found) {
        if (!(found = list_new(&prim->tracks, sizeof *found, sticky_slot(&layer->errors)))) {
            return;
        }
        found->attribute = attribute;
        if (layer->has_frames) {
            add_blank(layer, found, layer->first);
        }
    }
    add_sample(layer, found, layer->frame, values, stride, count);
}

static void blank_the_rest(usd_layer *layer, const usd_prim *prim) {
    EACH (usd_track, track, prim->tracks) {
        if (track->put_frame != layer->frame) {
            add_blank(layer, track, layer->frame);
        }
    }
    EACH (usd_prim, child, prim->children) {
        blank_the_rest(layer, child);
    }
}

void usd_end_frame(usd_layer *layer) {
    blank_the_rest(layer, &layer->root);
    if (sticky_ok(&layer->errors)) {
        layer->first = layer->has_frames ? layer->first : layer->frame;
        layer->last = layer->frame;
        layer->has_frames = true;
    }
}

static bool read_at(usd_layer *layer, uint64_t at, void *bytes, size_t size) {
    return fseeko(layer->scratch, (off_t)at, SEEK_SET) == 0 &&
           fread(bytes, 1, size, layer->scratch) == size;
}

static bool write_sample(usd_layer *layer, FILE *stream, int indent, const sample *from) {
    char buffer[BUFFER_SIZE];
    fprintf(stream, "%*s%u: ", indent, "", (unsigned)from->frame);
    for (uint64_t done = 0; done < from->text_size; done += BUFFER_SIZE) {
        size_t size =
            from->text_size - done < BUFFER_SIZE ? (size_t)(from->text_size - done) : BUFFER_SIZE;
        if (!read_at(layer, from->text + done, buffer, size) ||
            fwrite(buffer, 1, size, stream) != size) {
            return false;
        }
    }
    return fputs(",\n", stream) >= 0;
}

static bool write_track(usd_layer *layer, FILE *stream, int indent, const usd_track *track) {
    const usd_attribute *attribute = track->attribute;
    if (attribute->interpolation) {
        fprintf(stream, "%*s%s (interpolation = \"%s\")\n", indent, "", attribute->declaration,
                attribute->interpolation);
    }
    fprintf(stream, "%*s%s.timeSamples = {\n", indent, "", attribute->declaration);
    sample written = {.frame = layer->last};
    for (uint64_t at = track->head; at; at = at == track->tail ? 0 : written.next) {
        sample next;
        if (!read_at(layer, at, &next, sizeof next)) {
            return false;
        }
        if (next.frame > layer->last) {
            break;
        }
        written = next;
        if (!write_sample(layer, stream, indent + 4, &written)) {
            return false;
        }
    }
    bool is_open = needs_closing(track, written.frame, layer->last);
    written.frame = layer->last;
    return (!is_open || write_sample(layer, stream, indent + 4, &written)) &&
           fprintf(stream, "%*s}\n", indent, "") > 0;
}

static void write_string(FILE *stream, const char *string) {
    fputc('"', stream);
    for (const unsigned char *c = (const unsigned char *)string; *c; c++) {
        fprintf(stream, *c < ' ' || *c > '~' || *c == '"' || *c == '\\' ? "\\%03o" : "%c", *c);
    }
    fputs("\"\n", stream);
}

static bool write_prim(usd_layer *layer, FILE *stream, int indent, const usd_prim *prim) {
    fprintf(stream, "\n%*sdef %s \"%s\"%s\n%*s{\n", indent, "", prim->type, prim->name,
            indent ? "" : " (kind = \"component\")", indent, "");
    for (const char *line = prim->uniforms; line && *line; line = strchr(line, '\n') + 1) {
        fprintf(stream, "%*s%.*s\n", indent + 4, "", (int)strcspn(line, "\n"), line);
    }
    if (prim->label) {
        fprintf(stream, "%*scustom uniform string silt:name = ", indent + 4, "");
        write_string(stream, prim->label);
    }
    bool written = true;
    EACH (usd_track, track, prim->tracks) {
        written = written && write_track(layer, stream, indent + 4, track);
    }
    EACH (usd_prim, child, prim->children) {
        written = written && write_prim(layer, stream, indent + 4, child);
    }
    return written && fprintf(stream, "%*s}\n", indent, "") > 0;
}

bool usd_layer_write(usd_layer *layer, FILE *stream, double fps, silt_error *error) {
    char rate[ELEMENT_SIZE];
    stbsp_sprintf(rate, "%.17g", fps);
    fprintf(stream,
            "#usda 1.0\n(\n    doc = \"Written by silt " SILT_VERSION "\"\n"
            "    defaultPrim = \"%s\"\n    upAxis = \"Y\"\n    metersPerUnit = 1\n"
            "    startTimeCode = %u\n    endTimeCode = %u\n"
            "    timeCodesPerSecond = %s\n    framesPerSecond = %s\n)\n",
            layer->root.name, layer->first, layer->last, rate, rate);
    return write_prim(layer, stream, 0, &layer->root) || cannot_write(layer, error);
}
