// Names in a solver's tables end up in GLSL and in CSV headers, so they are held to identifiers.
#pragma once

#include <silt/plugin.h>

bool solver_is_name(const char *name);
// Whether GLSL or the engine has a function of this name, which a field or kernel would hide.
bool is_vocabulary(const char *name);
// `kind` is what it names, for the message.
bool check_name(const char *kind, const char *name, bool taken, silt_error *error);
