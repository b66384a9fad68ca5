#!/usr/bin/env bash
# Holds the tree to the layers of docs/architecture.md. Usage: check-layers.sh DIRECTORY OBJECTS_IN_IT...
set -euo pipefail
export LC_ALL=C
layers=(include base shaders gl engine core io app)
sources() { find "$@" -type f \( -name '*.[ch]' -o -name '*.cpp' -o -name '*.glsl' \) ! -name '*.glsl.h' ! -path 'tests/released/*' | sort; }
mapfile -t all < <(sources "${layers[@]}" solvers plugins tests tools examples)
mapfile -t product < <(sources "${layers[@]}" solvers plugins)

# "FROM TO" for each include, and for each symbol that one file takes from another.
edges=$(
    grep -H '^#include "' "${product[@]}" | awk -F'[:"]' '{ to = $1; sub(/[^\/]*$/, "", to); print $1, ($3 ~ /\//) ? $3 : to $3 }'
    nm -Ag "${@:2}" | cut -c$((${#1} + 2))- | awk '
        { sub(/:.*/, "", $1) } $2 == "U" { user[++n] = $1; used[n] = $3; next } { home[$3] = $1 }
        END { for (i in used) if (used[i] in home) print user[i], home[used[i]], used[i] }'
)

faults=$(
    awk -v layers="${layers[*]}" 'BEGIN { for (i = split(layers, name); i; i--) rank[name[i]] = i }
        { split($1, from, "/"); split($2, to, "/") }
        from[1] == to[1] && (from[1] in rank || from[2] == to[2]) { next }
        rank[from[1]] <= rank[to[1]] || (from[1] ~ /^(io|app)$/ && to[1] != "base" && $3 !~ /^silt_/) {
            print $1 " may not use " $2, $3 }' <<<"$edges"
    cut -d' ' -f1,2 <<<"$edges" | sed -E 's/\.(c|h|o|cpp)( |$)/\2/g' | tsort 2>&1 >/dev/null || true
    cut -d' ' -f1,2 <<<"$edges" | grep -E '^(gl|engine)/' | sed -E 's|/[^/ ]*( \|$)|\1|g' | tsort 2>&1 >/dev/null || true
    printf '%s\n' "${all[@]##*/}" | sort | uniq -d | sed 's/^/two files are called /'
    printf '%s\n' "${all[@]%/*}" | sort | uniq -c | awk '$1 > 36 { print $2 " has " $1 " files" }'
    sources core | xargs cat | awk 'END { if (NR > 3000) print "core/ has " NR " lines, over 3000" }'
    grep -lE '\bgl(\.|->)[A-Z]|glad/' "${product[@]}" | grep -v '^gl/' | sed 's/$/ calls OpenGL/' || true
    grep -lE '<(sys/.*|unistd|fcntl|dirent|dlfcn|pthread|signal|spawn|time|locale|windows)\.h>' \
        "${product[@]}" | grep -Ev '^(base/os/|gl/device/headless_)' | sed 's/$/ calls the operating system/' || true
)
[ -z "$faults" ] || { echo "$faults" >&2; exit 1; }
