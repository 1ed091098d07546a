"""Gives the generated functions their one body."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

from ._cluster import spread
from ._errors import StationFailed, warn
from ._files import Report
from ._run import Call, Outcome, run
from ._tables import Table


def command(workflow: str, name: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Makes a function that has only a signature run the command."""

    def implement(declared: Callable[..., Any]) -> Callable[..., Any]:
        signature = inspect.signature(declared)

        @functools.wraps(declared)
        def function(*arguments: Any, **keywords: Any) -> Any:
            declared(*arguments, **keywords)  # Raises Python's own TypeError for a call that does not fit.
            bound = signature.bind(*arguments, **keywords).arguments
            given = {key: value for key, value in bound.items() if value is not None}
            if given.get("report") is False:
                del given["report"]
            client, with_rows = given.pop("client", None), bool(given.pop("return_rows", False))
            call = Call(workflow, name, given, with_rows)
            outcome, failed = (run(call), None) if client is None else spread(call, client)
            return _present(outcome, with_rows, failed)

        return function

    return implement


def _present(outcome: Outcome, with_rows: bool, failed: dict[str, str] | None) -> Any:
    for notice in outcome.notices:
        warn(notice)
    if outcome.error:
        raise outcome.error
    result = outcome.answer
    if isinstance(result, Table):
        result = result.as_written()
        result.attrs = {"provenance": outcome.provenance} if failed is None else {"failed": failed}
    for station, reason in (failed or {}).items():
        warn(f"{station}: {reason}", StationFailed)
    if with_rows:
        result = result, outcome.rows.as_written() if outcome.rows else None
    return result if outcome.html is None else Report(outcome.html, result)
