#include "base/os/decode.h"

#include <iconv.h>
#include <stdint.h>
#include <string.h>

char *os_decode(const char *encoding, size_t unit, char *in, size_t size, char *out) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        return NULL;
    }
    while (iconv(converter, &in, &size, &out, &(size_t){3 * size}) == (size_t)-1 && unit &&
           size >= unit) {
        out = stpcpy(out, "\xEF\xBF\xBD");
        in += unit;
        size -= unit;
    }
    iconv_close(converter);
    return unit || size == 0 ? out : NULL;
}
