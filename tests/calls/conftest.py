import pysam
import pytest

from call_fixtures import write_fasta


@pytest.fixture(scope="session")
def fastas(tmp_path_factory):
    """An indexed chr22 of each build, N except at three genes."""
    folder = tmp_path_factory.mktemp("genomes")
    paths = {build: write_fasta(folder / f"{build}.fa", build) for build in ("GRCh37", "GRCh38")}
    for path in paths.values():
        pysam.faidx(str(path))
    return paths


@pytest.fixture(scope="session")
def fasta(fastas):
    return fastas["GRCh38"]
