"""What plugins, adapters and their tests import."""

import dataclasses
import inspect
import pkgutil
from enum import Enum
from importlib import import_module
from importlib.metadata import distribution

import msgspec

from sd_core import api, ports, testing

_STANDARD_BASES = (Exception, Enum, str, msgspec.Struct)
_IMPLEMENTED_BY_ADAPTERS = ("ports.Adapter", "ports.Terminal")


def modules():
    surface = {}
    for module in (api, ports, testing):
        for name in filter(vars(module).__contains__, module.__all__):
            path, value = f"{module.__name__.rpartition('.')[2]}.{name}", getattr(module, name)
            if inspect.isclass(value):
                surface |= _class(path, value, module)
            else:
                surface[path] = _function(value) if inspect.isfunction(value) else _constant(value)
    surface["api.API_VERSION"] = {"most": api.API_VERSION}
    return surface


def hooks():
    """A hook takes its arguments by name, so their order does not matter."""
    return {
        f"hook {name}": {
            "arguments": list(inspect.signature(each).parameters),
            "first": each.shotgun_diaries_spec["firstresult"],
        }
        for package in (api, ports)
        for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
        for name, each in vars(import_module(found.name)).items()
        if hasattr(each, "shotgun_diaries_spec")
    }


def entry_points():
    points = distribution("shotgun-diaries").entry_points
    return {f"entry point {point.group} {point.name}": {} for point in points}


def _constant(value):
    return {"value": shown(value)} if isinstance(value, int | str | msgspec.Struct) else {}


def _class(path, cls, module):
    public = {name: vars(module).get(name) for name in module.__all__}
    public |= {base.__name__: base for base in _STANDARD_BASES}
    facts = {"bases": [name for name, each in public.items() if each in cls.__mro__[1:]]}
    if issubclass(cls, Enum):
        values = {f"{path}.{name}": {"value": each.value} for name, each in cls.__members__.items()}
        return {path: facts, **values}
    if issubclass(cls, msgspec.Struct):
        facts |= {"fields": list(cls.__struct_fields__), "frozen": cls.__struct_config__.frozen}
        facts["parameters"] = parameters(cls)
    elif dataclasses.is_dataclass(cls):
        facts["fields"] = [field.name for field in dataclasses.fields(cls)]
        facts["parameters"] = parameters(cls)
    elif inspect.isfunction(cls.__init__) and not getattr(cls, "_is_protocol", False):
        facts["parameters"] = parameters(cls)
    members = {name: _member(cls, name) for name in _member_names(cls)}
    if path in _IMPLEMENTED_BY_ADAPTERS:
        facts["abstract"] = sorted(cls.__abstractmethods__)
        for member in members.values():
            # An adapter's own method cannot take a new argument, even one with a default.
            member["parameter count"] = len(member.get("parameters", ()))
    return {path: facts} | {f"{path}.{name}": member for name, member in members.items()}


def _member_names(cls):
    own = [base for base in cls.__mro__ if base.__module__ != "builtins"]
    names = {name for base in own for name in (*vars(base), *inspect.get_annotations(base))}
    return sorted(name for name in names if not name.startswith("_") or name == "__call__")


def _member(cls, name):
    member = inspect.getattr_static(cls, name, None)
    if isinstance(member, classmethod | staticmethod):
        return _function(getattr(cls, name))
    if inspect.isfunction(member):
        return _function(member.__get__(cls))
    if isinstance(member, property):
        return {"can": ["read", "write"] if member.fset else ["read"]}
    is_field = name in getattr(cls, "__struct_fields__", ())
    return {"can": ["read", "write"] if is_field and not cls.__struct_config__.frozen else ["read"]}


def _function(function):
    return {"async": inspect.iscoroutinefunction(function), "parameters": parameters(function)}


def parameters(function):
    """By name: each one's kind, its position if it has one, and its default if it has one."""
    described = {}
    for position, each in enumerate(inspect.signature(function).parameters.values()):
        stars = {each.VAR_POSITIONAL: "*", each.VAR_KEYWORD: "**"}.get(each.kind, "")
        facts = described[stars + each.name] = {"kind": each.kind.description}
        if each.kind <= each.VAR_POSITIONAL:
            facts["position"] = position
        if each.default is not each.empty:
            facts["default"] = shown(_defaults(function).get(each.name, each.default))
    return described


def _defaults(struct):
    """A signature does not show what a field's factory makes."""
    fields, defaults = (getattr(struct, f"__struct_{s}__", ()) for s in ("fields", "defaults"))
    return {
        name: default.factory() if hasattr(default, "factory") else default
        for name, default in zip(reversed(fields), reversed(defaults), strict=False)
    }


def shown(value):
    """Like `repr`, but the same in every run, and after a struct gains a field with a default."""
    if isinstance(value, msgspec.Struct):
        defaults, fields = _defaults(value), msgspec.structs.asdict(value)
        given = (f"{k}={shown(v)}" for k, v in fields.items() if v != defaults.get(k, ...))
        return f"{type(value).__name__}({', '.join(given)})"
    if isinstance(value, Enum):
        return f"{type(value).__name__}.{value.name}"
    if isinstance(value, set | frozenset):
        return f"{type(value).__name__}({', '.join(sorted(map(shown, value)))})"
    return "a function" if inspect.isfunction(value) else repr(value)
