import os
import shutil
from pathlib import Path

import pytest

from galaxy.history import History
from galaxy.server import running_galaxy


@pytest.fixture(scope="session")
def galaxy(tmp_path_factory):
    if "GALAXY_ENV" not in os.environ:
        pytest.fail("run these tests with `make test-galaxy`")
    with running_galaxy(
        tmp_path_factory.mktemp("galaxy"),
        Path(os.environ["GALAXY_ENV"]),
        os.environ["TUMORTRACER_IMAGE"],
        shutil.which("apptainer"),
    ) as client:
        yield client


@pytest.fixture(scope="session")
def history(galaxy):
    return History(galaxy)
