// Stands in for ffmpeg. Its output is its arguments, a zero after each, and then all of its input.
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <windows.h>

int wmain(int count, wchar_t **arguments);
int wmain(int count, wchar_t **arguments) {
    if (_wgetenv(L"FFMPEG_FAILS")) {
        fputs("no such encoder\n", stderr);
        return 1;
    }
    FILE *output = _wfopen(arguments[count - 1] + wcslen(L"file:"), L"wb");
    if (!output) {
        perror("output");
        return 1;
    }
    for (int i = 1; i < count; i++) {
        char argument[4096];
        int size = WideCharToMultiByte(CP_UTF8, 0, arguments[i], -1, argument, sizeof argument,
                                       NULL, NULL);
        fwrite(argument, 1, (size_t)size, output);
    }
    putc(0, output);
    _setmode(_fileno(stdin), _O_BINARY);
    for (int c; (c = getchar()) != EOF;) {
        putc(c, output);
    }
    return fclose(output) != 0;
}
