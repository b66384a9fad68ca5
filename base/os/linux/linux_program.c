#include "base/os/process.h"

#include "base/os/directory.h"

char *os_program_directory(void) {
    return os_real_directory("/proc/self/exe");
}
