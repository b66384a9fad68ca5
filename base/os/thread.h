// Threads, and each thread's locale.
#pragma once

typedef struct os_thread os_thread;

// Returns NULL if no thread could be started.
os_thread *os_thread_start(void *(*run)(void *argument), void *argument);
void os_thread_join(os_thread *thread);
int os_processor_count(void);

// Between these, the calling thread reads and writes numbers with a decimal point.
void *os_enter_c_locale(void);
void os_leave_c_locale(void *previous);
