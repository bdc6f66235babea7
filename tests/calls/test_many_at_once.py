"""What is read in bulk equals what is read piece by piece."""

import random

import numpy as np
import pysam
import pytest

from call_fixtures import call_frame
from tumortracer_tools import example
from tumortracer_tools.errors import InputError
from tumortracer_tools.features.calls import call_to_features
from tumortracer_tools.features.calls.readers import read_calls
from tumortracer_tools.features.fusions.readers import sv_vcf
from tumortracer_tools.features.options import FeatureOptions
from tumortracer_tools.genome.sequence import LETTERS, open_reference
from tumortracer_tools.genome.transcripts import locus

COLUMNS = "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO"


def write_fasta(path, contigs, width=60, newline="\n"):
    lines = []
    for name, text in contigs.items():
        lines += [f">{name} a note", *(text[at : at + width] for at in range(0, len(text), width))]
    path.write_bytes(newline.join(lines).encode())
    return path


@pytest.fixture(scope="module")
def contigs():
    dice = random.Random(0)
    sizes = {"chr1": 150_001, "chr2": 60, "chrX": 70_000}
    return {name: "".join(dice.choices("ACGTacgtNR", k=size)) for name, size in sizes.items()}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("bgzip", [False, True])
def test_every_base_of_a_fasta_is_found(contigs, tmp_path, newline, bgzip):
    path = write_fasta(tmp_path / "g.fa", contigs, newline=newline)
    if bgzip:
        pysam.tabix_compress(str(path), str(path := tmp_path / "g.fa.gz"))
    with open_reference(path) as reference:
        for number, text in enumerate([contigs["chrX"], "", contigs["chr1"], contigs["chr2"]]):
            loci = locus(number, np.arange(-2, len(text) + 2))[::-1]
            found = reference.bases(loci, ["X", "Y", "1", "2"])[::-1]
            assert "".join(LETTERS[b] for b in found) == f"NN{text.upper().replace('R', 'N')}NN"


@pytest.mark.parametrize("width", [50, 61, 70])
def test_the_index_of_another_layout_is_refused(contigs, tmp_path, width):
    pysam.faidx(str(write_fasta(tmp_path / "g.fa", contigs)))
    path = write_fasta(tmp_path / "g.fa", contigs, width)
    with pytest.raises(InputError, match="does not match"), open_reference(path) as reference:
        reference.bases(locus(0, [1000]), ["1"])


def test_a_vcf_reads_alike_in_any_blocks_and_a_fault_keeps_its_line(tmp_path, monkeypatch):
    path = example.write_example(tmp_path).calls
    whole = call_frame(path)
    monkeypatch.setattr("tumortracer_tools.formats.text.BLOCK_SIZE", 300)
    assert call_frame(path).equals(whole)
    text = path.read_text() + "\n\nchr1\t5\n"
    path.write_text(text)
    with pytest.raises(InputError, match=f"line {len(text.splitlines())} has 2 of 11 columns"):
        read_calls(path)


def test_an_sv_vcf_cut_between_blocks_is_refused(tmp_path):
    path = tmp_path / "sv.vcf.gz"
    with pysam.BGZFile(str(path), "wb") as file:
        file.write(f"{COLUMNS}\n1\t100\t.\tA\t<DEL>\t.\tPASS\tSVTYPE=DEL;END=900\n".encode())
    assert len(sv_vcf.read(path, "GRCh38", None).by_sample[""]) == 1
    path.write_bytes(path.read_bytes()[:-28])
    with pytest.raises(InputError, match="truncated"):
        sv_vcf.read(path, "GRCh38", None)


def test_a_sheet_of_files_gives_each_tumour_what_it_gets_alone(tmp_path):
    paths = [example.write_example(tmp_path, cancer).calls for cancer in example.CANCERS]
    rows = [f"T{at},{path},{'IMPACT468' * (at % 2)}" for at, path in enumerate(paths)]
    (tmp_path / "files.csv").write_text("\n".join(["sample,path,assay", *rows[::-1]]))
    table = call_to_features(options=FeatureOptions(files=tmp_path / "files.csv"))
    assert list(table.samples) == [f"T{at}" for at in range(len(paths))][::-1]
    for at, path in enumerate(paths):
        options = FeatureOptions(sample=f"T{at}", assay="IMPACT468" if at % 2 else None)
        alone, own = call_to_features(path, options), table.select([f"T{at}"])
        assert own.samples == alone.samples
        assert own.rows.to_numpy().tolist() == alone.rows.to_numpy().tolist()
