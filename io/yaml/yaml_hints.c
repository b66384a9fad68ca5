#include "yaml_hints.h"

static bool is_color(const char *at) {
    return at[0] == '#' && strspn(at + 1, "0123456789abcdefABCDEF") == 6;
}

static const char *mistake_in(const char *line, bool syntax) {
    if (syntax && line[strspn(line, " ")] == '\t') {
        return "is indented with a tab, and YAML needs spaces";
    }
    char quote = 0;
    for (const char *at = line; *at && *at != '\n'; at++) {
        if (quote || *at == '"' || *at == '\'') {
            quote = (char)(!quote ? *at : quote == *at ? 0 : quote);
        } else if (*at == '#') {
            return syntax && at > line && is_color(at) ? "has a colour that needs quotes" : NULL;
        } else if (at[0] == '\xC2' && at[1] == '\xA0') {
            return "has a non-breaking space, which YAML takes for a letter";
        }
    }
    return NULL;
}

yaml_hint yaml_hint_find(const char *source, bool syntax) {
    yaml_hint found = {0};
    for (const char *line = source; line && !found.what; line = strchr(line, '\n')) {
        line += found.line++ > 0;
        found.what = mistake_in(line, syntax);
    }
    return found;
}
