// Where Linux and macOS differ, beyond native.h.
#pragma once

#include "base/os/native.h"

#include <locale.h>
#include <sys/stat.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

struct timespec posix_modified(const struct stat *found);
char **posix_environment(void);
// Neither end is inherited, and the first can be written without the risk of SIGPIPE, by send with
// MSG_NOSIGNAL.
bool posix_socket_pair(int ends[2]);
