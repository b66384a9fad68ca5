// The phrases of JSON Schema (draft 7) that a scene's is made of. Each takes the key under which it
// goes, or NULL in a list.
#pragma once

#include "glossary.h"
#include "json_writer.h"

enum { MOST_WORDS = 256 };

// The name of a definition, by value: "collider.radius".
typedef struct dotted {
    char name[128];
} dotted;
dotted join_names(const char *first, const char *second);

void write_ref(json_writer *out, const char *key, const char *definition);
// One of these words, in any letter case.
void write_words(json_writer *out, const char *key, const char *const *words);
// A map that has this key; with a `word`, one in which the key has that value.
void write_having(json_writer *out, const char *key, const char *its_key, const char *word);
// An `anyOf` list, left open, with the alternatives of a meaning's form.
void begin_alternatives(json_writer *out, const meaning *value);
// Two more alternatives: the value as it is, and keyframes of it.
void write_animated(json_writer *out, const meaning *value);
void write_type(json_writer *out, const char *key, const char *type);
