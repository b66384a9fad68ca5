// Finding the files that a solver's GLSL was built from, for live editing.
#pragma once

#include "base/text.h"

#include <silt/plugin.h>

// Where its GLSL may be: beside the C file that it was built from, if that is known, or can be
// found from a directory above the shared object. Otherwise beside that object.
void find_sources(const char *library, const char *built_from, text *directory);
// When a source's file was saved, if that was after the shared object was built. Otherwise 0.
uint64_t source_edited(const silt_source *source, const text *directory, uint64_t built,
                       text *path);
