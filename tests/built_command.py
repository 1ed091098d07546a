"""Runs the built command as a user would."""

import csv
import io
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


class Terracast:
    path = Path(os.environ.get("TERRACAST_COMMAND", ROOT / "build" / "terracast"))

    def __init__(self, folder):
        self.folder = folder
        self.environment = {"HOME": str(folder)}  # Nothing is activated.

    def run(self, *arguments, status=0, **options):
        command = [self.path, *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, cwd=self.folder, env=self.environment, **options)
        assert status in (None, done.returncode), done.stderr
        return done

    def table(self, *arguments):
        return list(csv.DictReader(io.StringIO(self.run(*arguments).stdout)))

    def rows(self, *arguments):
        """The table that -o writes."""
        self.run(*arguments, "-o", "rows.csv")
        return list(csv.DictReader((self.folder / "rows.csv").read_text().splitlines()))

    def refusal(self, *arguments):
        done = self.run(*arguments, status=2)
        assert done.stdout == ""
        return done.stderr

    def write(self, name, lines):
        (self.folder / name).write_text("".join(f"{line}\n" for line in lines))
        return name
