// Keeps a file open until its own input ends, as a picture viewer would.
#include <stdio.h>

int wmain(int count, wchar_t **arguments);
int wmain(int count, wchar_t **arguments) {
    FILE *file = _wfopen(arguments[count - 1], L"rb");
    if (!file) {
        return 1;
    }
    puts("held");
    fflush(stdout);
    getchar();
    return fclose(file) != 0;
}
