"""Probes."""

from ._calls import call
from ._handles import Handle
from ._library import decode, ffi, lib, rows


class Probe(Handle):
    """A gauge at a point, on a vertical line or in a box."""

    __slots__ = ()

    def _choose_name(self) -> str:
        return decode(lib.silt_probe_get_desc(self._c).name)

    def read(self) -> dict[str, float]:
        """Its values now, named as their columns of statistics are. NaN if a point sees nothing."""
        values = ffi.new("double[]", lib.SILT_PROBE_VALUES)
        call(lib.silt_probe_read, self._c, values)
        names = rows(lib.silt_probe_value_name, self._c)
        return {decode(name): values[index] for index, name in enumerate(names)}

    def remove(self) -> None:
        self._remove(lib.silt_probe_remove)
