#include "tree.h"

#include "os_file.h"

#include <stdlib.h>
#include <string.h>
#include <yaml.h>

enum { MAX_BYTES = 64 << 20, MAX_DEPTH = 32, MAX_NODES = 2000000 };

typedef struct tree_block {
    struct tree_block *next;
    max_align_t data[];
} tree_block;

typedef struct anchor {
    const char *name;
    const node *target;
    struct anchor *next;
} anchor;

typedef struct parser {
    yaml_parser_t yaml;
    tree *document;
    const char *file; // NULL for an override
    anchor *anchors;
    silt_error *error;
} parser;

void *tree_allocate(tree *document, size_t size, silt_error *error) {
    tree_block *block = calloc(1, sizeof *block + size);
    if (!block) {
        silt_out_of_memory(error);
        return NULL;
    }
    block->next = document->blocks;
    document->blocks = block;
    return block->data;
}

static char *keep_text(tree *document, const void *text, size_t length, silt_error *error) {
    char *copy = tree_allocate(document, length + 1, error);
    return copy ? memcpy(copy, text, length) : NULL;
}

void tree_free(tree *document) {
    for (tree_block *block = document->blocks, *next = NULL; block; block = next) {
        next = block->next;
        free(block);
    }
    *document = (tree){0};
}

node *node_find(const node *map, const char *key) {
    for (node *child = map && map->kind == NODE_MAP ? map->first : NULL; child;
         child = child->next) {
        if (strcmp(child->key, key) == 0) {
            return child;
        }
    }
    return NULL;
}

static void write_path(const node *at, char *path, size_t size) {
    if (!at->parent) {
        return;
    }
    write_path(at->parent, path, size);
    size_t length = strlen(path);
    size_t index = 0;
    for (const node *sibling = at->parent->first; sibling && sibling != at;
         sibling = sibling->next) {
        index++;
    }
    if (at->key) {
        snprintf(path + length, size - length, "%s%.64s", length ? "." : "", at->key);
    } else {
        snprintf(path + length, size - length, "%s%zu", length ? "." : "", index);
    }
}

bool node_fail(const node *at, silt_error *error, const char *format, ...) {
    char message[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    char path[256] = "";
    write_path(at, path, sizeof path);
    char line[32] = "";
    if (at->file) {
        snprintf(line, sizeof line, ":%zu", at->line);
    }
    return silt_fail(error, SILT_ERROR_INPUT, "%s%s: %s%s%s", at->file ? at->file : "command line",
                     line, path, path[0] ? ": " : "", message);
}

static node *add_node(tree *document, node *parent, const node *like, silt_error *error) {
    int depth = 0;
    for (const node *above = parent; above; above = above->parent) {
        depth++;
    }
    if (depth > MAX_DEPTH || ++document->node_count > MAX_NODES) {
        node_fail(like, error, "past the limit of %d levels or %d values, with aliases expanded",
                  MAX_DEPTH, MAX_NODES);
        return NULL;
    }
    node *added = tree_allocate(document, sizeof *added, error);
    if (!added) {
        return NULL;
    }
    *added = (node){like->kind, like->text, like->null,      like->key,
                    like->file, like->line, .parent = parent};
    if (parent) {
        *(parent->last ? &parent->last->next : &parent->first) = added;
        parent->last = added;
        parent->count++;
    }
    return added;
}

// Aliases are copied, so that an override changes one place only.
static bool copy_children(parser *p, node *to, const node *from) {
    for (const node *child = from->first; child; child = child->next) {
        node *copy = add_node(p->document, to, child, p->error);
        if (!copy || !copy_children(p, copy, child)) {
            return false;
        }
    }
    return true;
}

static bool next_event(parser *p, yaml_event_t *event, const node *within) {
    if (yaml_parser_parse(&p->yaml, event)) {
        return true;
    }
    node at = {.file = p->file, .line = p->yaml.problem_mark.line + 1};
    const char *context = p->yaml.context;
    return node_fail(p->file || !within ? &at : within, p->error, "not valid YAML: %s%s%s",
                     p->yaml.problem ? p->yaml.problem : "out of memory", context ? " " : "",
                     context ? context : "");
}

static bool remember(parser *p, const yaml_char_t *name, const node *target) {
    if (!name) {
        return true;
    }
    anchor *added = tree_allocate(p->document, sizeof *added, p->error);
    if (!added) {
        return false;
    }
    *added = (anchor){keep_text(p->document, name, strlen((const char *)name), p->error), target,
                      p->anchors};
    p->anchors = added;
    return added->name != NULL;
}

static bool read_value(parser *p, const yaml_event_t *event, node *into);

// Reads one item of a list or map, whose first event is given.
static bool read_item(parser *p, const yaml_event_t *event, node *parent) {
    node like = {.file = p->file, .line = event->start_mark.line + 1};
    if (parent->kind == NODE_LIST) {
        node *item = add_node(p->document, parent, &like, p->error);
        return item && read_value(p, event, item);
    }
    if (event->type != YAML_SCALAR_EVENT) {
        return node_fail(&like, p->error, "a key must be plain text");
    }
    like.key =
        keep_text(p->document, event->data.scalar.value, event->data.scalar.length, p->error);
    const node *earlier = like.key ? node_find(parent, like.key) : NULL;
    node *item = like.key ? add_node(p->document, parent, &like, p->error) : NULL;
    if (item && earlier) {
        return node_fail(item, p->error, "this key is already on line %zu", earlier->line);
    }
    yaml_event_t value = {0};
    bool read = item && next_event(p, &value, item) && read_value(p, &value, item);
    yaml_event_delete(&value);
    return read;
}

static bool read_items(parser *p, node *parent) {
    for (bool read = true; read;) {
        yaml_event_t event = {0};
        read = next_event(p, &event, parent);
        if (event.type == YAML_SEQUENCE_END_EVENT || event.type == YAML_MAPPING_END_EVENT) {
            return true;
        }
        read = read && read_item(p, &event, parent);
        yaml_event_delete(&event);
    }
    return false;
}

static bool read_alias(parser *p, const char *name, node *into) {
    for (const anchor *known = p->anchors; known; known = known->next) {
        if (strcmp(known->name, name) == 0) {
            into->kind = known->target->kind;
            into->text = known->target->text;
            into->null = known->target->null;
            return copy_children(p, into, known->target);
        }
    }
    return node_fail(into, p->error, "no complete value before this is named &%s", name);
}

static bool read_value(parser *p, const yaml_event_t *event, node *into) {
    switch (event->type) {
    case YAML_ALIAS_EVENT:
        return read_alias(p, (const char *)event->data.alias.anchor, into);
    case YAML_SEQUENCE_START_EVENT:
        into->kind = NODE_LIST;
        return read_items(p, into) && remember(p, event->data.sequence_start.anchor, into);
    case YAML_MAPPING_START_EVENT:
        into->kind = NODE_MAP;
        return read_items(p, into) && remember(p, event->data.mapping_start.anchor, into);
    default:
        into->text =
            keep_text(p->document, event->data.scalar.value, event->data.scalar.length, p->error);
        into->null = into->text && event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
                     (!into->text[0] || !strcmp(into->text, "~") || !strcmp(into->text, "null"));
        return into->text && remember(p, event->data.scalar.anchor, into);
    }
}

// Replaces what `into` holds with the one document in `text`.
static bool parse(tree *document, const char *text, size_t size, node *into, silt_error *error) {
    parser p = {.document = document, .file = into->file, .error = error};
    if (!yaml_parser_initialize(&p.yaml)) {
        return silt_out_of_memory(error);
    }
    yaml_parser_set_input_string(&p.yaml, (const unsigned char *)text, size);
    bool read = true;
    int values = 0;
    for (yaml_event_type_t type = YAML_NO_EVENT; read && type != YAML_STREAM_END_EVENT;) {
        yaml_event_t event = {0};
        read = next_event(&p, &event, into);
        type = event.type;
        if (type >= YAML_ALIAS_EVENT) {
            into->line = event.start_mark.line + 1;
            read = values++
                       ? node_fail(into, error, "a second YAML document; there can be only one")
                       : read_value(&p, &event, into);
        }
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&p.yaml);
    return read && (values > 0 || node_fail(into, error, "there is nothing here"));
}

bool tree_load(tree *document, const char *path, silt_error *error) {
    *document = (tree){0};
    size_t size = 0;
    char *text = os_read_file(path, MAX_BYTES, &size, error);
    document->root =
        text ? add_node(document, NULL, &(node){.file = path, .line = 1}, error) : NULL;
    bool loaded = document->root && parse(document, text, size, document->root, error);
    free(text);
    return loaded && (document->root->kind == NODE_MAP ||
                      node_fail(document->root, error, "expected a scene: keys such as `groups:`"));
}

// Finds or makes the child that one part of a dotted key names.
static node *descend(tree *document, node *parent, const char *key, silt_error *error) {
    if (parent->kind == NODE_LIST) {
        node *item = key[strspn(key, "0123456789")] == '\0' ? parent->first : NULL;
        for (unsigned long index = strtoul(key, NULL, 10); item && index > 0; index--) {
            item = item->next;
        }
        if (!item) {
            node_fail(parent, error, "cannot set '%s' in a list of %zu, numbered from 0", key,
                      parent->count);
        }
        return item;
    }
    if (parent->kind == NODE_SCALAR && !parent->null) {
        node_fail(parent, error, "cannot set '%s' inside a single value", key);
        return NULL;
    }
    parent->kind = NODE_MAP;
    parent->null = false;
    node *child = node_find(parent, key);
    return child ? child
                 : add_node(document, parent, &(node){.text = "", .null = true, .key = key}, error);
}

bool tree_override(tree *document, const char *assignment, silt_error *error) {
    const char *equals = strchr(assignment, '=');
    node *at = document->root;
    for (const char *part = assignment; at && (!equals || part <= equals);) {
        size_t length = strcspn(part, ".=");
        if (!equals || length == 0) {
            return silt_fail(error, SILT_ERROR_INPUT,
                             "cannot set '%s': expected KEY=VALUE, such as groups.a.radius=0.01",
                             assignment);
        }
        const char *key = keep_text(document, part, length, error);
        at = key ? descend(document, at, key, error) : NULL;
        part += length + 1;
    }
    if (!at) {
        return false;
    }
    *at = (node){.key = at->key, .parent = at->parent, .next = at->next};
    return parse(document, equals + 1, strlen(equals + 1), at, error);
}
