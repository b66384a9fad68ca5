// The `silt` command.
#include "base/os/process.h"
#include "base/os/system.h"
#include "commands.h"
#include "setup.h"

#include <string.h>

static const command commands[] = {
    {"record", "SCENE -o DIR", "Write DIR/frame_0000.png and so on. Needs no display.", RECORD,
     command_record},
    {"run", "SCENE", "Simulate without drawing.", RUN, command_run},
    {"view", "SCENE", "Play the scene in a window.", VIEW, command_view},
    {"bench", "[SCENE]", "Time a scene, or the built-in benchmarks, on each backend.", BENCH,
     command_bench},
    {"solvers", "[NAME]", "List the solvers found, or one's parameters and fields.", SOLVERS,
     command_solvers},
    {"schema", "", "Print a JSON Schema of scenes, with which editors complete keys.", SOLVERS,
     command_schema},
    {"check", "PLUGIN" OS_LIBRARY_SUFFIX,
     "Try a solver on each backend: compiling, NaN, repeating, agreeing.", CHECK, command_check},
    {"info", "", "Show the devices, their limits, and the backend chosen and why.", INFO,
     command_info},
};

static void print_usage(FILE *stream) {
    fputs("silt " SILT_VERSION ": a GPU particle engine and renderer that needs only OpenGL\n\n",
          stream);
    for (size_t i = 0; i < SILT_COUNT(commands); i++) {
        int used = fprintf(stream, "  silt %s %s", commands[i].name, commands[i].operand);
        fprintf(stream, "%*s%s\n", 29 - used, "", commands[i].help);
    }
    fputs("\n`silt COMMAND --help` lists a command's options.\n", stream);
}

static int run_command(const command *chosen, char **arguments) {
    options given;
    silt_error error;
    int status = 0;
    if (!options_parse(&given, chosen, arguments, &error)) {
        status = report_setup_failure(&error);
    } else if (given.help) {
        options_print_help(chosen);
    } else {
        status = chosen->run(&given);
    }
    options_free(&given);
    return status;
}

static int dispatch(int count, char **arguments) {
    const char *word = count > 1 ? arguments[1] : "";
    for (size_t i = 0; i < SILT_COUNT(commands); i++) {
        if (strcmp(word, commands[i].name) == 0) {
            return run_command(&commands[i], arguments + 2);
        }
    }
    if (strcmp(word, "--version") == 0) {
        puts("silt " SILT_VERSION);
        return 0;
    }
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0) {
        print_usage(stdout);
        return 0;
    }
    if (count > 1) {
        fprintf(stderr, "silt: there is no command '%s'\n\n", word);
    }
    print_usage(stderr);
    return EXIT_BAD_INPUT;
}

int main(int count, char **arguments) {
    os_start_program(&count, &arguments);
    int status = dispatch(count, arguments);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        perror("silt: cannot write to standard output");
        return EXIT_FAILED;
    }
    return status;
}
