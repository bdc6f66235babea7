from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from tumortracer_tools.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of real files beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("real-data test: ../shared is not here")
    return folder


@pytest.fixture(scope="session")
def cli():
    """Run `tumortracer ARGS`; `fails=True` expects a clean error instead of success."""

    def run(*args, fails=False):
        result = CliRunner().invoke(main, [str(arg) for arg in args], catch_exceptions=False)
        assert (result.exit_code != 0) == fails, result.output
        return result

    return run
