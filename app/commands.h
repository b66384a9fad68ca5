// The commands. Each returns the exit status.
#pragma once

#include "options.h"

int command_record(const options *given);
int command_run(const options *given);
int command_view(const options *given);
int command_bench(const options *given);
int command_solvers(const options *given);
int command_schema(const options *given);
int command_check(const options *given);
int command_info(const options *given);
