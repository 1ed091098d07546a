"""Usage: generate.py PACKAGE. Writes a module and a stub for each workflow, from the library's own declarations."""

import importlib
import re
import shlex
import sys
import textwrap
import types
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

NOTE = "# Generated from the library's declarations when the package is built.\n"
STUB_IMPORTS = """
import builtins
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal, overload

from distributed import Client
from pandas import DataFrame
from xarray import DataArray, Dataset

from ._files import Model, Report, StrPath
from ._types import Duration, Slashed, Source, Time
"""
TYPE_OF_PLACEHOLDER = {
    "": "bool",
    "N": "int",
    "X": "float",
    "TEXT": "str",
    "TIME": "Time",
    "DURATION": "Duration",
    "DURATION|STEPS": "Duration | int",
    "FRACTION|TIME": "Time",
    "FILE": "Source",
    "X|FILE": "float | StrPath | DataArray | Dataset",
    "OURS=YOURS": "str",
}
TYPE_OF_NAME = {"output": "StrPath", "report": "StrPath | Literal[False]", "model": "Model | StrPath"}
RETURNS_PATHS = {("data", "fetch"), ("data", "path")}
HAS_ROWS = {"evaluate", "compare", "clusters"}


@dataclass
class Parameter:
    name: str
    kind: str
    default: str | None  # As source; nothing if it is required.
    help: str
    is_positional: bool = False


def parameter_of(option: Any) -> Parameter:
    kind = TYPE_OF_NAME.get(option.name) or TYPE_OF_PLACEHOLDER.get(option.placeholder, "Slashed")
    if option.choices and kind == "str" and not option.is_list:
        kind = f"Literal[{', '.join(map(repr, option.choices))}]"
    if option.is_list:
        kind += f" | Iterable[{kind}]" + (" | Mapping[str, str]" if "=" in option.placeholder else "")
    values = [literal(text) for text in option.defaults if text]
    default = "None" if not values else values[0] if len(values) == 1 else f"({', '.join(values)})"
    text = option.help + (f": {', '.join(option.choices)}" if option.choices else "")
    text += ". From {:g} to {:g}".format(*option.range) if option.range else ""
    text += ". True returns it as a Report, which displays in a notebook" if option.name == "report" else ""
    # A saved model can stand in for a required option, so the library alone checks those that are keywords.
    is_required = option.is_required and option.is_positional
    kind += " | None" if default == "None" and not is_required else ""
    return Parameter(option.keyword, kind, None if is_required else default, text, option.is_positional)


def literal(text: str) -> str:
    if text in ("true", "false"):
        return text.title()
    return text if re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?(e-?\d+)?", text) else repr(text)


class Function:
    def __init__(self, workflow: str, name: str, summary: str, examples: str) -> None:
        self.workflow, self.name, self.summary, self.examples = workflow, name, summary, examples
        self.options = package("_options").options_of(workflow, name)
        self.flags = {flag: option for option in self.options.values() for flag in option.flags}
        self.parameters = [parameter_of(option) for option in self.options.values()]
        if name in HAS_ROWS:
            self.parameters.append(
                Parameter("return_rows", "bool", "False", "Also return the rows that output would hold, as a pair")
            )
        if items := package("_cluster").SPREAD_OVER.get((workflow, name)):
            self.parameters.append(
                Parameter("client", "Client | None", "None", f"Spread the {items} over a Dask cluster")
            )

    def returns(self) -> str:
        if self.name == "fit":
            return "Model"
        return "builtins.list[Path]" if (self.workflow, self.name) in RETURNS_PATHS else "DataFrame"

    def signature(self, kinds: dict[str, str] | None = None, required: tuple[str, ...] = ()) -> str:
        """With `kinds`, it is annotated, and those types replace the usual ones."""

        def spelled(parameter: Parameter) -> str:
            text = parameter.name if kinds is None else f"{parameter.name}: {kinds.get(parameter.name, parameter.kind)}"
            return text if parameter.default is None or parameter.name in required else f"{text} = {parameter.default}"

        positional = [spelled(parameter) for parameter in self.parameters if parameter.is_positional]
        keywords = [spelled(parameter) for parameter in self.parameters if not parameter.is_positional]
        return f"def {self.name}(\n" + "".join(f"    {text},\n" for text in [*positional, "*", *keywords]) + ")"

    def example(self, line: str) -> str:
        """A line of the command's help, as a call."""
        words = shlex.split(line, comments=True)[1:]
        path = [words.pop(0) for _ in range(2 if self.workflow else 1)]
        options = package("_options").options_of(self.workflow, path[-1]).values()
        flags = {flag: option for option in options for flag in option.flags}
        given: dict[str, list[str]] = {"": []}
        values = given[""]
        for word in words:
            if word in flags:
                values = given[flags[word].keyword] = []
            else:
                values.append(f"glob({word!r})" if "*" in word else literal(word))
        spelled = {name: f"[{', '.join(texts)}]" if texts[1:] else "".join(texts) for name, texts in given.items()}
        arguments = [f"{name}={text or True}" if name else text for name, text in spelled.items() if name or text]
        return f"terracast.{'.'.join(path)}({', '.join(arguments)})"

    def docstring(self) -> str:
        def prose(text: str) -> str:
            flag = r"(?<![\w-])--?[A-Za-z][a-z\d-]*"
            return re.sub(flag, lambda m: f"`{self.flags[m[0]].keyword}`" if m[0] in self.flags else m[0], text) + "."

        lines = [prose(self.summary), "", "Parameters", "----------"]
        for parameter in self.parameters:
            lines += [
                parameter.name,
                *textwrap.wrap(prose(parameter.help), 100, initial_indent=" " * 4, subsequent_indent=" " * 4),
            ]
        returns = self.returns().removeprefix("builtins.") + (
            ", or for a grid an xarray Dataset" if "spacing" in self.options else ""
        )
        lines += ["", "Returns", "-------", returns, "", "Examples", "--------"]
        prefix = f"terracast {self.workflow or self.name}"
        lines += [f">>> {self.example(line)}" for line in self.examples.splitlines() if line.startswith(prefix)]
        return textwrap.indent('r"""' + "\n".join(lines) + '\n"""', " " * 4)

    def source(self) -> str:
        return f"\n\n@command({self.workflow!r}, {self.name!r})\n{self.signature()}:\n{self.docstring()}\n"

    def overloads(self) -> Iterator[str]:
        """One signature for each type of result."""
        names = {parameter.name for parameter in self.parameters}
        variants: list[tuple[dict[str, str], tuple[str, ...], str]] = [({}, (), self.returns())]
        for name, off, on, result in [
            ("spacing", "None", "Slashed", "Dataset"),
            ("return_rows", "Literal[False]", "Literal[True]", "tuple[{}, DataFrame]"),
            ("report", "StrPath | Literal[False] | None", "Literal[True]", "Report[{}]"),
        ]:
            if name in names:
                variants = [(kinds | {name: off}, given, plain) for kinds, given, plain in variants] + [
                    (kinds | {name: on}, (*given, name), result.format(plain)) for kinds, given, plain in variants
                ]
        for kinds, given, result in variants:
            decorator = "@overload\n" if len(variants) > 1 else ""
            yield f"\n{decorator}{self.signature(kinds, given)} -> {result}:\n{self.docstring()}\n"


def package(module: str) -> Any:
    return importlib.import_module(f"terracast.{module}")


def main(folder: Path) -> None:
    # The package's own __init__ imports what is about to be written, so an empty one stands in.
    sys.modules["terracast"] = types.ModuleType("terracast")
    sys.modules["terracast"].__path__ = [str(folder)]
    catalogue = package("_core").catalogue()
    for workflow, summary, commands in catalogue:
        functions = [Function(workflow, *command) for command in commands]
        head = f'{NOTE}"""{summary or "The commands that belong to no workflow"}."""\n'
        names = [function.name for function in functions]
        if not workflow:
            modules = [name for name, _, _ in catalogue if name]
            head += f"from . import {', '.join(modules)}\n"
            names += modules
        exported = f"\n__all__ = {names!r}\n"
        source = "".join(function.source() for function in functions)
        stub = "".join(text for function in functions for text in function.overloads())
        file = folder / (workflow or "_commands")
        file.with_suffix(".py").write_text(f"{head}from ._command import command\n{exported}{source}")
        file.with_suffix(".pyi").write_text(f"{head}{STUB_IMPORTS}{exported}{stub}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
