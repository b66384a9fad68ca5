#include "base/os/pipe.h"

#include "posix.h"

#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OUTPUT_FILENO = 3 };

const char *os_pipe_output_path(const os_output *output) {
    return output->nameless       ? "/proc/self/fd/3"
           : output->temporary[0] ? output->temporary
                                  : output->path;
}

// A socket, unlike a pipe, can be written without the risk of SIGPIPE. The program ends with its
// input. It has a process group of its own, and SIGTERM blocked, so that it finishes its file after
// Ctrl-C, or when a scheduler signals every process of a job.
int os_pipe_open(os_pipe *program, const char *const *arguments, const os_output *output) {
    int ends[2];
    *program = (os_pipe){.messages = tmpfile()};
    if (!program->messages || !posix_socket_pair(ends)) {
        int cause = errno;
        if (program->messages) {
            fclose(program->messages);
        }
        return cause;
    }
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(program->messages), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(program->messages), STDERR_FILENO);
    if (output->nameless) {
        posix_spawn_file_actions_adddup2(&actions, fileno(output->stream), OUTPUT_FILENO);
    }
    posix_spawnattr_init(&attributes);
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGTERM);
    posix_spawnattr_setsigmask(&attributes, &blocked);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    pid_t child = 0;
    int cause = posix_spawnp(&child, arguments[0], &actions, &attributes, (char **)arguments,
                             posix_environment());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (cause) {
        close(ends[0]);
        fclose(program->messages);
    }
    program->process = cause ? 0 : child;
    program->input = ends[0];
    return cause;
}

bool os_pipe_write(os_pipe *program, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t sent =
            send((int)program->input, (const char *)data + done, size - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) {
            return false;
        }
        done += sent < 0 ? 0 : (size_t)sent;
    }
    return true;
}

bool os_pipe_close(os_pipe *program, char *printed, size_t size) {
    int status = -1;
    close((int)program->input);
    while (waitpid((pid_t)program->process, &status, 0) < 0 && errno == EINTR) {
    }
    rewind(program->messages);
    size_t length = fread(printed, 1, size - 1, program->messages);
    printed[length - (length > 0 && printed[length - 1] == '\n')] = '\0';
    fclose(program->messages);
    *program = (os_pipe){0};
    return status == 0;
}
