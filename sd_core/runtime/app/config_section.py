"""Reads one section of the configuration from the file and the environment together."""

import re
from collections.abc import Container, Mapping
from typing import Any, TypeVar

from msgspec import Struct, structs

from sd_core.config.problem import Problem
from sd_core.config.sections import read_section
from sd_core.runtime.app import environment

S = TypeVar("S", bound=Struct)


def read_settings(name: str, shape: type[S], section: Mapping[str, Any]) -> S:
    """A variable wins over the file. A message about a variable's value names the variable."""
    environment.refuse_unknown(name, shape.__struct_encode_fields__)
    variables = environment.values_for(name, shape)
    merged = {**section, **variables}
    try:
        return read_section(merged, shape, name)
    except Problem as problem:
        words = re.findall(r"\w+", str(problem))
        hints = [
            f"Write it there, or set {environment.variable_for(name, key)}."
            for key in missing_keys(shape, merged)
            if f'"{key}" is missing' in str(problem)
        ]
        hints += [
            f"It comes from {environment.source_of(name, key)}."
            for key in variables
            if key in words
        ]
        raise Problem(" ".join([str(problem), *hints])) from None


def missing_keys(shape: type[Struct], given: Container[str]) -> list[str]:
    required = (each.encode_name for each in structs.fields(shape) if each.required)
    return [key for key in required if key not in given]


def name_of(section: str, key: str) -> str:
    """For a message: the variable that sets the key, or else the key itself."""
    return environment.source_of(section, key) or f"{section}.{key}".lstrip(".")
