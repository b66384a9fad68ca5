// The browser's own decoder spares the download iconv's tables.
#include "base/os/decode.h"

#include <emscripten.h>

// clang-format off
EM_JS(char *, decode_text, (const char *encoding, int fatal, char *bytes, size_t size, char *out), {
    try {
        const decoder = new TextDecoder(UTF8ToString(encoding), {fatal, ignoreBOM: true});
        const text = decoder.decode(HEAPU8.subarray(bytes, bytes + size));
        return out + new TextEncoder().encodeInto(text, HEAPU8.subarray(out, out + 3 * size)).written;
    } catch (invalid) {
        return 0;
    }
})
// clang-format on

char *os_decode(const char *encoding, size_t unit, char *in, size_t size, char *out) {
    return decode_text(encoding, unit == 0, in, size, out);
}
