#include "yaml_tree.h"

#include "base/search_tree.h"
#include "base/text.h"
#include "io/text_file.h"

#include <stdlib.h>
#include <string.h>
#include <yaml.h>

enum { MAX_BYTES = 64 << 20, MAX_DEPTH = 32, MAX_NODES = 2000000, MAX_TEXT = 4000 };

typedef struct parser {
    yaml_parser_t yaml;
    tree *document;
    const char *file; // NULL for an override
    const char *source;
    void *names; // a search tree of each map's items, and of the anchors, which have no parent
    silt_error *error;
} parser;

void *tree_allocate(tree *document, size_t count, size_t size, silt_error *error) {
    void *block = calloc(count ? count : 1, size);
    if (!block || !list_add(&document->blocks, block)) {
        free(block);
        silt_out_of_memory(error);
        return NULL;
    }
    return block;
}

static char *copy_text(tree *document, const void *string, size_t length, silt_error *error) {
    char *copy = tree_allocate(document, length + 1, 1, error);
    return copy ? memcpy(copy, string, length) : NULL;
}

void tree_free(tree *document) {
    for (size_t i = 0; i < document->blocks.count; i++) {
        free(document->blocks.items[i]);
    }
    list_free(&document->blocks);
    *document = (tree){0};
}

static node *find_child(const node *map, const char *key) {
    for (node *child = map && map->kind == NODE_MAP ? map->first : NULL; child;
         child = child->next) {
        if (strcmp(child->key, key) == 0) {
            return child;
        }
    }
    return NULL;
}

node *node_find(const node *map, const char *key) {
    node *child = find_child(map, key);
    return child && child->stand_in ? child->stand_in : child;
}

static void write_path(const node *at, text *path) {
    if (!at->parent) {
        return;
    }
    write_path(at->parent, path);
    size_t index = 0;
    for (const node *sibling = at->parent->first; sibling && sibling != at;
         sibling = sibling->next) {
        index++;
    }
    if (at->key) {
        text_add(path, "%s%.64s", path->length ? "." : "", at->key);
    } else {
        text_add(path, "%s%zu", path->length ? "." : "", index);
    }
}

bool node_fail(const node *at, silt_error *error, const char *format, ...) {
    char message[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    text path = {0};
    write_path(at, &path);
    char line[32] = "";
    if (!at->file) {
        snprintf(line, sizeof line, ": ");
    } else if (at->file[0]) {
        snprintf(line, sizeof line, ":%zu: ", at->line);
    }
    silt_fail(error, SILT_ERROR_INPUT, "%s%s%.255s%s%s", at->file ? at->file : "command line", line,
              text_get(&path), path.length ? ": " : "", message);
    text_free(&path);
    return false;
}

// An alias shares its text, but each use of it still has to be read.
static bool count_text(tree *document, const node *at, const char *string, silt_error *error) {
    document->text_size += string ? strlen(string) : 0;
    return document->text_size <= MAX_BYTES ||
           node_fail(at, error, "past the limit of %d MiB, with aliases expanded", MAX_BYTES >> 20);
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
    node *added = count_text(document, like, like->key, error) &&
                          count_text(document, like, like->text, error)
                      ? tree_allocate(document, 1, sizeof *added, error)
                      : NULL;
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
    for (size_t i = 0;
         p->yaml.error == YAML_READER_ERROR && i < p->yaml.problem_offset && p->source[i]; i++) {
        at.line += p->source[i] == '\n'; // for a bad character, it gives only the offset
    }
    const char *context = p->yaml.context;
    return node_fail(p->file || !within ? &at : within, p->error, "not valid YAML: %s%s%s",
                     p->yaml.problem ? p->yaml.problem : "out of memory", context ? " " : "",
                     context ? context : "");
}

static int compare_addresses(const node *a, const node *b) {
    int order = compare_by_hash(&a, sizeof(void *), &b, sizeof(void *));
    return order ? order : (uintptr_t)a < (uintptr_t)b ? -1 : 1;
}

static int compare_names(const void *a, const void *b) {
    const node *first = a;
    const node *second = b;
    if (first->parent != second->parent) {
        return compare_addresses(first->parent, second->parent);
    }
    int order = compare_by_hash(first->key, strlen(first->key), second->key, strlen(second->key));
    return order ? order : strcmp(first->key, second->key);
}

static node *find_name(const parser *p, node *map, const char *key) {
    node **found = tfind(&(node){.key = key, .parent = map}, &p->names, compare_names);
    return found ? *found : NULL;
}

// Returns the first node of that name, which may be this one. NULL if memory ran out.
static node *add_name(parser *p, const node *named) {
    node **found = tsearch(named, &p->names, compare_names);
    if (!found) {
        silt_out_of_memory(p->error);
    }
    return found ? *found : NULL;
}

static bool add_anchor(parser *p, const yaml_char_t *name, node *target) {
    if (!name) {
        return true;
    }
    node *anchor = tree_allocate(p->document, 1, sizeof *anchor, p->error);
    if (!anchor ||
        !(anchor->key = copy_text(p->document, name, strlen((const char *)name), p->error)) ||
        !(anchor = add_name(p, anchor))) {
        return false;
    }
    anchor->first = target;
    return true;
}

static const char *read_scalar(parser *p, const yaml_event_t *event, const node *at) {
    size_t length = event->data.scalar.length;
    if (length > MAX_TEXT || memchr(event->data.scalar.value, 0, length)) {
        node_fail(at, p->error, "expected text of at most %d bytes, none of them zero", MAX_TEXT);
        return NULL;
    }
    return copy_text(p->document, event->data.scalar.value, length, p->error);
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
    like.key = read_scalar(p, event, &like);
    node *item = like.key ? add_node(p->document, parent, &like, p->error) : NULL;
    const node *first = item ? add_name(p, item) : NULL;
    if (first && first != item) {
        return node_fail(item, p->error, "this key is already on line %zu", first->line);
    }
    yaml_event_t value = {0};
    bool read = first && next_event(p, &value, item) && read_value(p, &value, item);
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
    const node *anchor = find_name(p, NULL, name);
    if (!anchor) {
        return node_fail(into, p->error, "no complete value before this is named &%s", name);
    }
    const node *target = anchor->first;
    into->kind = target->kind;
    into->text = target->text;
    into->null = target->null;
    return count_text(p->document, into, into->text, p->error) && copy_children(p, into, target);
}

// `<<: *other` gives a map those of the other's keys that it lacks.
static bool merge(parser *p, node *map) {
    node **link = &map->first;
    node *before = NULL;
    for (; *link && strcmp((*link)->key, "<<") != 0; link = &before->next) {
        before = *link;
    }
    const node *others = *link;
    if (!others) {
        return true;
    }
    *link = others->next;
    map->last = map->last == others ? before : map->last;
    map->count--;
    for (const node *other = others->kind == NODE_LIST ? others->first : others; other;
         other = other == others ? NULL : other->next) {
        if (other->kind != NODE_MAP) {
            return node_fail(other, p->error, "expected a map to merge");
        }
        for (const node *child = other->first; child; child = child->next) {
            if (find_name(p, map, child->key)) {
                continue;
            }
            node *copy = add_node(p->document, map, child, p->error);
            if (!copy || !add_name(p, copy) || !copy_children(p, copy, child)) {
                return false;
            }
        }
    }
    return true;
}

static bool read_value(parser *p, const yaml_event_t *event, node *into) {
    switch (event->type) {
    case YAML_ALIAS_EVENT:
        return read_alias(p, (const char *)event->data.alias.anchor, into);
    case YAML_SEQUENCE_START_EVENT:
        into->kind = NODE_LIST;
        return read_items(p, into) && add_anchor(p, event->data.sequence_start.anchor, into);
    case YAML_MAPPING_START_EVENT:
        into->kind = NODE_MAP;
        return read_items(p, into) && merge(p, into) &&
               add_anchor(p, event->data.mapping_start.anchor, into);
    default:
        into->text = read_scalar(p, event, into);
        into->null = into->text && event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
                     (!into->text[0] || !strcmp(into->text, "~") || !strcmp(into->text, "null"));
        return into->text && add_anchor(p, event->data.scalar.anchor, into);
    }
}

// Replaces what `into` holds with the one document in `text`.
static bool parse(tree *document, const char *string, size_t size, node *into, silt_error *error) {
    parser p = {.document = document, .file = into->file, .source = string, .error = error};
    if (!yaml_parser_initialize(&p.yaml)) {
        return silt_out_of_memory(error);
    }
    yaml_parser_set_input_string(&p.yaml, (const unsigned char *)string, size);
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
    search_tree_clear(&p.names);
    return read && (values > 0 || node_fail(into, error, "there is nothing here"));
}

bool tree_read(tree *document, const char *path, const char *string, silt_error *error) {
    document->root = add_node(document, NULL, &(node){.file = path, .line = 1}, error);
    bool loaded = document->root && parse(document, string, strlen(string), document->root, error);
    document->hint = path[0] ? yaml_hint_find(string, !loaded) : (yaml_hint){0};
    return loaded && (document->root->kind == NODE_MAP ||
                      node_fail(document->root, error, "expected a scene: keys such as `groups:`"));
}

bool tree_load(tree *document, const char *path, silt_error *error) {
    char *string = text_file_read(path, MAX_BYTES, error);
    bool loaded = string && tree_read(document, path, string, error);
    free(string);
    return loaded;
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
    node *child = find_child(parent, key);
    if (child) {
        child->stand_in = NULL;
    }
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
        const char *key = copy_text(document, part, length, error);
        at = key ? descend(document, at, key, error) : NULL;
        part += length + 1;
    }
    if (!at) {
        return false;
    }
    *at = (node){.key = at->key, .parent = at->parent, .next = at->next};
    return parse(document, equals + 1, strlen(equals + 1), at, error);
}
