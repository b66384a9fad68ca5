"""Has the Makefile build the native part of the wheel."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class NativeHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            sys.exit("silt cannot be installed as editable, since part of the package is compiled.")
        build = os.environ.get("SILT_BUILD", "build")
        make = [os.environ.get("MAKE", "make"), f"-j{os.cpu_count() or 1}", "--silent"]
        command = [*make, "python-native", f"BUILD={build}", f"PYTHON={sys.executable}"]
        if subprocess.call(command, cwd=self.root) != 0:
            sys.exit("silt did not compile. docs/python.md lists the packages that it needs.")
        # cffi loads the library at run time, so one wheel serves every version of Python.
        platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data.update(pure_python=False, tag=f"py3-none-{platform}")
        build_data["force_include"][str(Path(self.root, build, "python/native"))] = "silt"
