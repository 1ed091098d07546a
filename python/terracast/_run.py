"""Runs one command in this process."""

import os
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import _core
from ._errors import InputError
from ._files import Model
from ._interrupt import interruptible
from ._options import Arguments, options_of
from ._tables import Table, to_dataset


@dataclass(frozen=True)
class Call:
    workflow: str
    name: str
    keywords: dict[str, Any]
    with_rows: bool = False
    part: tuple[int, int] = (0, 1)  # Which, from 0, of how many.


@dataclass
class Outcome:
    """Everything that a run gave. It pickles, so a worker can return it."""

    answer: Any = None  # A Table, a Dataset, a Model or paths.
    rows: Table | None = None
    html: str | None = None
    provenance: str = ""
    notices: list[str] = field(default_factory=list)
    error: BaseException | None = None


def run(call: Call) -> Outcome:
    return interruptible(lambda: _run(call))


def _run(call: Call) -> Outcome:
    with tempfile.TemporaryDirectory(prefix="terracast-") as name:
        folder = Path(name)
        keywords = dict(call.keywords)
        write = "output" in keywords or call.name == "fit"
        if not write and (keywords.get("json") or keywords.get("format", "csv") not in ("csv", "netcdf")):
            raise InputError("json and format describe a file; add output")
        if call.name == "fit" or call.with_rows:  # A command may keep its rows only if they have somewhere to go.
            keywords.setdefault("output", folder / "output")
        if keywords.get("report") is True:
            keywords["report"] = folder / "report.html"
        arguments = Arguments(options_of(call.workflow, call.name), keywords, folder)

        notices: list[str] = []
        try:
            fields = _core.run(
                call.workflow,
                call.name,
                arguments.settings,
                os.fsencode(folder),
                write,
                call.with_rows,
                call.part,
                notices,
            )
        except InputError as error:
            outcome = Outcome(error=InputError(arguments.reword(str(error))))
        else:
            outcome = _outcome(fields)
            if call.name == "fit":
                outcome.answer = Model.load(os.fsdecode(arguments.settings["output"][0]))
            if call.keywords.get("report") is True:
                outcome.html = keywords["report"].read_text("utf-8")
        outcome.notices = [arguments.reword(notice) for notice in notices]
        return outcome


def _outcome(fields: dict[str, Any]) -> Outcome:
    provenance = fields["provenance"]
    answer: Any
    if "table" in fields:
        answer = Table.of(fields["table"])
    elif "layers" in fields:
        answer = to_dataset(fields, provenance)
    else:
        answer = [Path(os.fsdecode(path)) for path in fields["paths"]]
    return Outcome(answer, Table.of(fields["rows"]) if "rows" in fields else None, provenance=provenance)
