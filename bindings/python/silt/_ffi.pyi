# declarations.py writes this module when the package is built.
from typing import Any

ffi: Any
ROW_TYPES: dict[str, str]
VERSION: str
