// Whether a row of a solver's tables makes sense by itself. Its name has been checked.
#pragma once

#include <silt/plugin.h>

// Fails, and says that the solver needs a newer engine.
bool too_new(silt_error *error);
bool check_param_row(const silt_param *param, silt_error *error);
bool check_field_row(const silt_field *field, silt_error *error);
bool check_set_field_row(const silt_field *field, silt_error *error);
