// Preloaded, this holds up a driver's threads just before they signal, as a busy machine may. It
// ends the program if what one is about to signal is destroyed meanwhile.
#include <dlfcn.h>
#include <pthread.h>
#include <silt/base.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static _Atomic(pthread_cond_t *) signalling;
static _Atomic unsigned signals;

static int call_real(const char *name, pthread_cond_t *cond) {
    int (*function)(pthread_cond_t *) = NULL;
    *(void **)&function = dlsym(RTLD_NEXT, name);
    return function(cond);
}

SILT_API int pthread_cond_broadcast(pthread_cond_t *cond) {
    if (gettid() != getpid() && ++signals % 7 == 0) {
        signalling = cond;
        usleep(300);
        signalling = NULL;
    }
    return call_real("pthread_cond_broadcast", cond);
}

SILT_API int pthread_cond_destroy(pthread_cond_t *cond) {
    if (cond == signalling) {
        fputs("a condition was destroyed while it was being signalled\n", stderr);
        abort();
    }
    return call_real("pthread_cond_destroy", cond);
}

__attribute__((destructor)) static void tell(void) {
    fprintf(stderr, "%s threads were held up\n", signals > 1000 ? "many" : "few");
}
