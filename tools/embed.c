// silt-embed FILE.glsl HEADER: writes a header that defines `static const silt_source FILE_glsl`.
// The text is an array of characters, since compilers limit the length of a string.
#include <ctype.h>
#include <stdio.h>
#include <string.h>

static const char *base_name(const char *path) {
    const char *name = path;
    for (; *path; path++) {
        name = *path == '/' || *path == '\\' ? path + 1 : name;
    }
    return name;
}

static void write_header(FILE *source, FILE *header, const char *file, const char *name) {
    fprintf(header, "// Made by silt-embed.\n#pragma once\n#include <silt/plugin.h>\n");
    fprintf(header, "static const char %s_text[] = {\n", name);
    for (int c; (c = getc(source)) != EOF;) {
        fprintf(header, "'\\%o',%s", c, c == '\n' ? "\n" : "");
    }
    fprintf(header, "0};\nstatic const silt_source %s = {\"", name);
    for (; *file; file++) {
        fprintf(header, "\\%03o", (unsigned char)*file);
    }
    fprintf(header, "\", %s_text};\n", name);
}

int main(int count, char **arguments) {
    const char *file = count == 3 ? base_name(arguments[1]) : "";
    char name[256];
    if (!isalpha((unsigned char)file[0]) || strlen(file) >= sizeof name) {
        fprintf(stderr, "usage: silt-embed FILE.glsl HEADER, where FILE starts with a letter\n");
        return 2;
    }
    for (size_t i = 0; i <= strlen(file); i++) {
        name[i] = (char)(!file[i] || isalnum((unsigned char)file[i]) ? file[i] : '_');
    }
    const char *suffix = strrchr(arguments[2], '.');
    if (suffix && strcmp(suffix, ".glsl") == 0) {
        fprintf(stderr, "silt-embed: %s would be overwritten; name a header\n", arguments[2]);
        return 2;
    }
    FILE *source = fopen(arguments[1], "rb");
    FILE *header = source ? fopen(arguments[2], "wb") : NULL;
    if (header) {
        write_header(source, header, file, name);
    }
    if (!header || ferror(source) || fclose(header) != 0) {
        perror(arguments[source && !ferror(source) ? 2 : 1]);
        return 1;
    }
    return fclose(source) != 0;
}
