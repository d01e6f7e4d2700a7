"""Mutation testing of the trusted code: drop each side condition in turn, and expect a test to fail.

    python -m tests.mutation [WORD]...

With words, only the mutants whose text holds one are run. No file is changed: each mutant is imported
by a forked process, which runs the tests that data/mutants.txt names for its file, up to the first
failure. No refuter takes part. The exit status is 1 if a mutant survives.
"""

import os
import re
import shlex
import signal
import sys
from importlib import import_module
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import NamedTuple

import click
import pytest

TESTS = Path(__file__).parent
PACKAGE = TESTS.parent / "stass_sym"
SECONDS = 120


class Mutant(NamedTuple):
    file: str
    tests: str  # arguments for pytest
    old: str  # it occurs once in the file
    new: str

    def __str__(self):
        return f"{self.file}: {self.old}  =>  {self.new}"

    def source(self):
        text = (PACKAGE / self.file).read_text()
        if text.count(self.old) != 1:
            raise ValueError(f"{self.file} has {self.old!r} {text.count(self.old)} times")
        return text.replace(self.old, self.new)


def mutants():
    for line in (TESTS / "data" / "mutants.txt").read_text().splitlines():
        if heading := re.fullmatch(r"\[(\w+/\w+\.py)\] (.+)", line):
            file, tests = heading.groups()
        elif line and not line.startswith("#"):
            old, new = line.replace("\\n", "\n").split("  =>")
            yield Mutant(file, tests, old, " " * old.startswith(" ") + new.strip())


def _run_tests(tests, mutant):
    """In the child. Its exit status is pytest's."""
    if mutant:
        path, source, usual = PACKAGE / mutant.file, mutant.source(), SourceFileLoader.get_code

        def get_code(loader, name):
            is_mutated = Path(loader.path).resolve() == path.resolve()
            return compile(source, path, "exec") if is_mutated else usual(loader, name)

        SourceFileLoader.get_code = get_code
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    signal.alarm(SECONDS)
    options = ["-x", "--tb=no", "--noconftest", "--assert=plain", "-p", "no:cacheprovider"]
    file, *chosen = shlex.split(tests)
    return pytest.main([*options, *chosen, str(TESTS / file)])


def status(tests, mutant=None):
    sys.stdout.flush()
    if not (child := os.fork()):
        try:
            os._exit(_run_tests(tests, mutant))
        finally:
            os._exit(pytest.ExitCode.INTERNAL_ERROR)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


@click.command(help=__doc__)
@click.argument("words", nargs=-1)
def main(words):
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    for slow in ("flint", "mpmath"):  # loaded once, for every child
        import_module(slow)
    chosen = [mutant for mutant in mutants() if not words or any(word in str(mutant) for word in words)]
    if any(map(status, {mutant.tests for mutant in chosen})):
        raise click.ClickException("the tests fail with no mutation")
    killed = 0
    for mutant in chosen:
        if (code := status(mutant.tests, mutant)) == pytest.ExitCode.TESTS_FAILED:
            killed += 1
        else:
            print("SURVIVED" if code == 0 else f"NOT TESTED (status {code})", mutant)
    print(f"{killed} of {len(chosen)} mutants killed")
    sys.exit(killed < len(chosen))


if __name__ == "__main__":
    main()
