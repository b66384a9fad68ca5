"""Derives what cffi needs from the public headers.

Usage: declarations.py INCLUDE_DIRECTORY MODULE.py DEFAULTS.c COMPILER...

The module declares every type and function. The C file exports the `_defaults` functions, which
are inline in the headers.
"""

import re
import subprocess
import sys
from pathlib import Path

import cffi

INLINE_FUNCTION = re.compile(r"^static inline .*?^}", re.MULTILINE | re.DOTALL)


def preprocess(include: Path, compiler: list[str]) -> str:
    """The headers with their macros expanded, and without those of the system."""
    command = [*compiler, "-E", "-std=c17", "-D__attribute__(x)=", f"-I{include}", "-x", "c"]
    output = subprocess.check_output([*command, str(include / "silt/io.h")], text=True)
    kept, ours = [], False
    for line in output.splitlines():
        if marker := re.match(r'# \d+ "(.*)"', line):
            ours = Path(marker[1]).parent == include / "silt"
        elif ours:
            kept.append(line)
    return "\n".join(kept)


def main() -> None:
    include, module, defaults = (Path(argument) for argument in sys.argv[1:4])
    headers = "\n".join(path.read_text() for path in sorted(include.glob("silt/*.h")))

    exports = {
        f"void silt_python_{name}({struct} *out)": f"{{ *out = silt_{name}(); }}"
        for struct, name in re.findall(r"static inline (\w+) silt_(\w+_defaults)\(void\)", headers)
    }
    definitions = [f"{head} {body}\n" for head, body in exports.items()]
    defaults.write_text("".join(["#include <silt/io.h>\n", *definitions]))

    ffi = cffi.FFI()
    ffi.cdef(INLINE_FUNCTION.sub("", preprocess(include, sys.argv[4:])))
    ffi.cdef("".join(f"{head};" for head in exports))
    ffi.cdef("\n".join(re.findall(r"#define SILT_\w+ \d+\b(?!\.)", headers)))
    ffi.set_source("silt._ffi", None)
    ffi.emit_python_code(str(module))

    # C does not say what a table's rows are, but the comment beside each does.
    tables = dict(re.findall(r"silt_table (\w+); +// of (\w+)", headers))
    version = re.findall(r'#define SILT_VERSION "(.*)"', headers)[0]
    with module.open("a") as file:
        file.write(f"ROW_TYPES = {tables!r}\nVERSION = {version!r}\n")


if __name__ == "__main__":
    main()
