#include "process.h"

#include "directory.h"

char *os_program_directory(void) {
    return os_real_directory("/proc/self/exe");
}
