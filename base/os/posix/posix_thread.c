#include "base/os/thread.h"

#include "posix.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

struct os_thread {
    pthread_t handle;
};

os_thread *os_thread_start(void *(*run)(void *argument), void *argument) {
    os_thread *thread = malloc(sizeof *thread);
    if (thread && pthread_create(&thread->handle, NULL, run, argument) != 0) {
        free(thread);
        return NULL;
    }
    return thread;
}

void os_thread_join(os_thread *thread) {
    if (thread) {
        pthread_join(thread->handle, NULL);
        free(thread);
    }
}

int os_processor_count(void) {
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count < 1 ? 1 : (int)count;
}

void *os_enter_c_locale(void) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    return plain ? uselocale(plain) : NULL;
}

void os_leave_c_locale(void *previous) {
    if (previous) {
        freelocale(uselocale(previous));
    }
}
