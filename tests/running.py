"""Running the command line in this process."""

from click.testing import CliRunner

from stass_sym.cli import main


def stass(*words, **options):
    """A crash is raised, so that it cannot pass for the exit code 1."""
    return CliRunner().invoke(main, [*map(str, words)], prog_name="stass", catch_exceptions=False, **options)


def printed(*words, status=0):
    run = stass(*words)
    assert run.exit_code == status, run.output
    return run.output


def flat(shown):
    """Its text, on one line."""
    return " ".join(str(shown).split())
