// A YAML document as a tree whose nodes know where they came from.
#pragma once

#include "base/list.h"
#include "yaml_hints.h"

typedef enum node_kind { NODE_SCALAR, NODE_LIST, NODE_MAP } node_kind;

typedef struct node node;
struct node {
    node_kind kind;
    const char *text; // of a scalar
    bool null;        // written as nothing, `~` or `null`
    const char *key;  // in the parent map; NULL in a list
    const char *file; // NULL if it came from an override
    size_t line;
    node *parent, *first, *last, *next;
    size_t count;
    node *stand_in; // or NULL: what node_find gives in its place
};

// Owns every node and string of a document.
typedef struct tree {
    node *root;
    list blocks;
    size_t node_count, text_size;
    yaml_hint hint; // to mention if the document is refused
} tree;

// Into a tree that has no root yet. The root is a map. `path` must outlive the tree.
bool tree_load(tree *document, const char *path, silt_error *error);
// The same from text. If `path` is empty, messages give no place but the key.
bool tree_read(tree *document, const char *path, const char *string, silt_error *error);
// Applies "dotted.key=YAML". A number in the key indexes a list, and missing maps are made.
bool tree_override(tree *document, const char *assignment, silt_error *error);
// Zeroed memory that lasts as long as the tree.
void *tree_allocate(tree *document, size_t count, size_t size, silt_error *error);
void tree_free(tree *document);

// NULL if `map` is NULL, is no map, or has no such key.
node *node_find(const node *map, const char *key);
// Fails with SILT_ERROR_INPUT and "file:line: dotted.key: message". Returns false.
SILT_PRINTF(3) bool node_fail(const node *at, silt_error *error, const char *format, ...);
