// Windows' strings and messages, to and from UTF-8.
#include "base/os/decode.h"
#include "win32.h"

#include <stdlib.h>

enum { WINDOWS_ERRORS = 1 << 16 }; // an errno past this is one of Windows' own

bool windows_fail(void) {
    DWORD code = GetLastError();
    errno = code == ERROR_FILE_NOT_FOUND || code == ERROR_PATH_NOT_FOUND ? ENOENT
            : code == ERROR_FILE_EXISTS || code == ERROR_ALREADY_EXISTS
                ? EEXIST
                : WINDOWS_ERRORS + (int)code;
    return false;
}

const char *os_reason(int cause) {
    if (cause < WINDOWS_ERRORS) {
        return strerror(cause);
    }
    static _Thread_local char reason[1024];
    wchar_t wide[sizeof reason / 3];
    DWORD code = (DWORD)(cause - WINDOWS_ERRORS);
    DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS |
                                      FORMAT_MESSAGE_MAX_WIDTH_MASK,
                                  NULL, code, 0, wide, SILT_COUNT(wide), NULL);
    while (length > 0 && wcschr(L" .\r\n", wide[length - 1])) {
        wide[--length] = L'\0';
    }
    if (!length || !WideCharToMultiByte(CP_UTF8, 0, wide, -1, reason, sizeof reason, NULL, NULL)) {
        snprintf(reason, sizeof reason, "Windows error %lu", code);
    }
    return reason;
}

wchar_t *windows_widen(const char *utf8) {
    int length = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, utf8, -1, NULL, 0);
    wchar_t *wide = length > 0 ? calloc((size_t)length, sizeof *wide) : NULL;
    if (wide) {
        MultiByteToWideChar(CP_UTF8, 0, utf8, -1, wide, length);
    } else {
        errno = length > 0 ? ENOMEM : EILSEQ;
    }
    return wide;
}

char *windows_narrow(const wchar_t *wide) {
    int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *utf8 = size > 0 ? malloc((size_t)size) : NULL;
    if (utf8) {
        WideCharToMultiByte(CP_UTF8, 0, wide, -1, utf8, size, NULL, NULL);
    }
    return utf8;
}

wchar_t *windows_variable(const wchar_t *name) {
    DWORD length = GetEnvironmentVariableW(name, NULL, 0);
    wchar_t *value = length > 0 ? calloc(length, sizeof *value) : NULL;
    if (value) {
        GetEnvironmentVariableW(name, value, length);
    }
    return value;
}

// Windows counts in ints, so a file is decoded in pieces, which end between characters.
enum { PIECE = 4096 };

static char *add_utf8(const wchar_t *wide, int length, char *out) {
    return out + WideCharToMultiByte(CP_UTF8, 0, wide, length, out, 3 * length, NULL, NULL);
}

static char *decode_utf16(const unsigned char *in, size_t size, bool big_endian, char *out) {
    for (size_t left = size / 2; left > 0;) {
        wchar_t wide[PIECE];
        size_t length = left < PIECE ? left : PIECE;
        for (size_t i = 0; i < length; i++) {
            wide[i] = (wchar_t)(in[2 * i + big_endian] | in[2 * i + !big_endian] << 8);
        }
        length -= length < left && IS_HIGH_SURROGATE(wide[length - 1]);
        out = add_utf8(wide, (int)length, out);
        in += 2 * length;
        left -= length;
    }
    return out;
}

static char *decode_bytes(const char *in, size_t size, UINT page, DWORD flags, char *out) {
    while (size > 0) {
        size_t taken = size < PIECE ? size : PIECE;
        for (int back = 0; back < 3 && taken < size && (in[taken] & 0xC0) == 0x80; back++) {
            taken--;
        }
        wchar_t wide[PIECE];
        int length = MultiByteToWideChar(page, flags, in, (int)taken, wide, PIECE);
        if (length == 0) {
            return NULL;
        }
        out = add_utf8(wide, length, out);
        in += taken;
        size -= taken;
    }
    return out;
}

char *os_decode(const char *encoding, size_t unit, char *in, size_t size, char *out) {
    return unit == 2
               ? decode_utf16((unsigned char *)in, size, strcmp(encoding, "UTF-16BE") == 0, out)
               : decode_bytes(in, size, strcmp(encoding, "UTF-8") == 0 ? CP_UTF8 : 1252,
                              unit ? 0 : MB_ERR_INVALID_CHARS, out);
}
