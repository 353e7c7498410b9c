"""What plugins, adapters and their tests import."""

import inspect
import re
import sys
from enum import Enum

from sd_core import api, ports, testing


def names():
    for module in (api, ports, testing):
        for name in module.__all__:
            path, value = f"{module.__name__}.{name}".partition(".")[2], getattr(module, name)
            if inspect.isclass(value):
                yield from _class(path, value, module)
            elif inspect.isfunction(value):
                yield f"{path}()", signature(value)
            else:
                is_fixed = isinstance(value, int | str) and name != "API_VERSION"
                yield path, [f"={value}"] if is_fixed else []
    for path in [path for path in sys.modules if re.match(r"sd_core\.(api|ports)", path)]:
        for name, hook in vars(sys.modules[path]).items():
            if spec := getattr(hook, "shotgun_diaries_spec", None):
                answers = "first" if spec["firstresult"] else "all"
                yield f"hook {name}", [*inspect.signature(hook).parameters, f"asks {answers}"]


def _class(path, cls, module):
    yield path, [f"is {base.__name__}" for base in cls.__mro__[1:] if base in vars(module).values()]
    if issubclass(cls, Enum):
        yield path, [f"{each.name}={each.value}" for each in cls]
        return
    own = [base for base in cls.__mro__ if base.__module__.startswith("sd_core")]
    members = {name for base in own for name in (*vars(base), *inspect.get_annotations(base))}
    has_arguments = any("__init__" in vars(base) for base in own) or "__struct_fields__" in dir(cls)
    if has_arguments and not getattr(cls, "_is_protocol", False):
        yield f"{path}()", signature(cls)
    for name in (name for name in members if not name.startswith("_")):
        yield path, [name]
        if inspect.isroutine(member := getattr(cls, name, None)):
            yield f"{path}.{name}()", signature(member)
    if path in ("ports.Adapter", "ports.Terminal"):
        yield path, [f"needs {name}" for name in cls.__abstractmethods__]


def signature(function):
    """`dice` can be given by name, and `dice@1` by position."""
    facts = ["is async", "needs await"] if inspect.iscoroutinefunction(function) else []
    for position, each in enumerate(inspect.signature(function).parameters.values()):
        if each.name == "self":
            continue
        if each.kind is not each.POSITIONAL_ONLY:
            facts.append(each.name)
        if each.kind <= each.VAR_POSITIONAL:
            facts.append(f"{each.name}@{position}")
        if isinstance(each.default, int | float | str | None):
            facts.append(f"{each.name}={each.default}")
        elif each.default is each.empty and "variadic" not in each.kind.description:
            facts.append(f"needs {each.name}")
    return facts


def drop_undocumented(surface, docs):
    """A class of the API promises the members that the manual lists, or else its fields."""
    manual = "\n".join(page.read_text("utf-8") for page in docs.glob("*.md"))
    for path, facts in list(surface.items()):
        if not (owner := re.fullmatch(r"(?:api|testing)\.(\w+)", path)):
            continue
        row = "".join(re.findall(rf"(?m)^\| `{owner[1]}` \|(.*)", manual))
        listed = facts & {*re.findall(r"`(\w+)`", row), *re.findall(rf"`{owner[1]}\.(\w+)", manual)}
        made = surface.get(f"{path}()", set())
        if not listed or "is Event" in facts:
            listed |= made
        private = {fact for fact in facts - listed if fact.isidentifier()}
        facts -= private
        made -= {fact for fact in made if re.split("[@=]", fact)[0] in private}
        for name in private:
            surface.pop(f"{path}.{name}()", None)
            if f"needs {name}" in made:
                surface.pop(f"{path}()", None)
