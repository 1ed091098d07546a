"""The exceptions and warnings."""

import warnings
from pathlib import Path

from ._core import InputError as InputError


class Notice(UserWarning):
    """What the command would print beside its result: the input used, repairs, dropped rows."""


class StationFailed(Notice):
    """One station of a job on a cluster has no result."""


def warn(text: str, category: type[Notice] = Notice) -> None:
    """Warns at the caller's line, outside this package."""
    warnings.warn(text, category, skip_file_prefixes=(f"{Path(__file__).parent}/",))
