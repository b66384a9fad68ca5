"""A scene's keys as attributes, over the members of a C descriptor."""

import numbers
from typing import Any, Generic, TypeVar, overload

from ._errors import unknown
from ._handles import Handle
from ._library import CData, copy, decode, ffi, lib, rows
from ._structs import Converter, color, members, real, reals, to_python

T = TypeVar("T")
UNSET = -1.0


class Key(Generic[T]):
    """An attribute that stands for a member: the one of its own name, unless another is given."""

    def __init__(self, member: str = "") -> None:
        self.member = member

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name
        self.member = self.member or name

    @overload
    def __get__(self, thing: None, owner: type) -> "Key[T]": ...

    @overload
    def __get__(self, thing: "Changeable", owner: type) -> T: ...

    def __get__(self, thing: "Changeable | None", owner: type) -> Any:
        return self if thing is None else self.get(thing)

    def __set__(self, thing: "Changeable", value: Any) -> None:
        thing.set(**{self.name: value})

    def get(self, thing: Any) -> Any:
        return self.read(thing._desc())

    def read(self, desc: CData) -> Any:
        return to_python(getattr(desc, self.member))

    def write(self, desc: CData, value: object, converter: Converter) -> None:
        setattr(desc, self.member, self.convert(desc, value, converter))

    def convert(self, desc: CData, value: object, converter: Converter) -> CData:
        return converter.convert(members(ffi.typeof(desc))[self.member], self.name, value)


class Material(Key[float | None]):
    """None leaves it to each group."""

    def read(self, desc: CData) -> Any:
        return None if (value := super().read(desc)) == UNSET else value

    def convert(self, desc: CData, value: object, converter: Converter) -> CData:
        return UNSET if value is None else real(self.name, value)


class Repeated(Key[tuple[float, ...]]):
    """A range or a scale, for all of which one number may stand."""

    def convert(self, desc: CData, value: object, converter: Converter) -> CData:
        length = len(getattr(desc, self.member))
        if isinstance(value, numbers.Real):
            return [float(value)] * length
        given = reals(self.name, value, min(converter.dimensions, length), length)
        return [*given[:2], 1] if length > converter.dimensions else given


class Color(Key[tuple[float, ...]]):
    def convert(self, desc: CData, value: object, converter: Converter) -> CData:
        return color(self.name, value)


class Groups(Key[tuple[str, ...] | None]):
    """The names of the groups that it acts on, or None for all."""

    def read(self, desc: CData) -> Any:
        groups = desc.groups
        return tuple(decode(groups.names[i]) for i in range(groups.count)) if groups.names else None

    def convert(self, desc: CData, value: Any, converter: Converter) -> CData:
        if value is None:
            return (ffi.NULL, 0)
        names = converter.strings(self.name, [value] if isinstance(value, str) else value)
        return (names, len(names))


class Changeable(Handle):
    """Something whose attributes can be set between frames."""

    __slots__ = ()

    def _desc(self) -> CData:
        raise NotImplementedError

    def set(self, **changes: Any) -> None:
        """Sets several attributes at once."""
        raise NotImplementedError

    def _changed(self, changes: dict[str, Any], converter: Converter, *others: str) -> CData:
        """A copy of its descriptor with the changes, but for `others`, which the caller makes."""
        keys = {name: key for name, key in vars(type(self)).items() if isinstance(key, Key)}
        desc = copy(self._desc())
        for name, value in changes.items():
            if name in keys:
                keys[name].write(desc, value, converter)
            elif name not in others:
                raise unknown("key that can be set called", name, [*keys, *others])
        if changes.get("groups") is not None:
            known = group_names(self._session.world)
            for name in Groups().read(desc):
                if name not in known:
                    raise unknown("group", name, known)
        return desc


def group_names(world: CData) -> list[str]:
    return [decode(lib.silt_group_name(group)) for group in rows(lib.silt_world_group, world)]
