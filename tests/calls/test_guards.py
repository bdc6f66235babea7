import gzip
import random

import pysam
import pytest

import clinical_calls
from call_fixtures import GENES, OPPOSITE, gene, info, values, write_maf, write_vcf
from tumortracer_tools.errors import InputError
from tumortracer_tools.features.calls import call_to_features
from tumortracer_tools.features.options import FeatureOptions
from tumortracer_tools.genome.transcripts import locus, transcripts


def snvs(build="GRCh38", symbol="ACO2"):
    return [gene(symbol, build).snv(at) for at in range(11, 400, 12)]


def miscalled():
    return [(position, alt, ref) for position, ref, alt in snvs()]


def test_every_source_of_a_build_must_agree(tmp_path, fastas):
    vcf, maf = write_vcf(tmp_path / "v", snvs()), write_maf(tmp_path / "m", {"s": snvs()})
    for paths, options, message in [
        ([vcf], {"build": "GRCh37"}, "v: its contig lengths are those of GRCh38, but --build"),
        (
            [maf],
            {"reference": fastas["GRCh37"]},
            "m: its build column says GRCh38, but .*GRCh37.fa",
        ),
        ([maf], {"reference": fastas["GRCh37"], "build": "GRCh38"}, "GRCh37.fa: has the lengths"),
        ([maf, write_vcf(tmp_path / "w", [], build="GRCh37")], {}, "w: its contig lengths"),
        ([write_vcf(tmp_path / "x", snvs(), build=None)], {}, "x: does not say .* give --build"),
        ([write_maf(tmp_path / "y", {"s": snvs()}, build="36")], {}, "y: is on the build '36'"),
    ]:
        with pytest.raises(InputError, match=message):
            call_to_features(paths, FeatureOptions(**options))


def test_another_species_is_refused(tmp_path):
    mouse = write_vcf(tmp_path / "x", [], ["##contig=<ID=chr1,length=195154279>"], build=None)
    with pytest.raises(InputError, match="not those of GRCh37 or GRCh38"):
        call_to_features([mouse], FeatureOptions(build="GRCh38"))


def test_a_wrong_build_shows_in_the_bases(cli, tmp_path, fasta):
    vcf = write_vcf(tmp_path / "x", miscalled())
    result = cli("call-to-features", vcf, "--reference", fasta, "-o", tmp_path / "o", fails=True)
    assert "33 of 33 reference bases differ from GRCh38.fa" in result.output
    assert not (tmp_path / "o").exists()


def test_a_wrong_build_shows_in_the_positions(tmp_path):
    vcf = write_vcf(tmp_path / "x", snvs("GRCh37", "NF2")[:4], build=None)
    with pytest.raises(InputError, match="fit the genes of GRCh37"):
        call_to_features([vcf], FeatureOptions(build="GRCh38", assay="IMPACT341"))


def test_a_third_build_shows_in_the_annotation(tmp_path):
    calls = [(1000 + 10 * n, "C", "T", "Missense_Mutation") for n in range(20)]
    with pytest.raises(InputError, match="annotated as coding are not coding"):
        call_to_features([write_maf(tmp_path / "x", {"s": calls}, ["Variant_Classification"])])


def test_a_stray_mismatch_is_dropped_and_a_stray_sample_is_marked(tmp_path, fasta):
    samples = {"a": snvs()[1:] + miscalled()[:1], "b": miscalled()}
    table = call_to_features([write_maf(tmp_path / "x", samples)], FeatureOptions(reference=fasta))
    assert table.samples["a"].problems == ()
    assert table.samples["a"].accounting["dropped, reference base differs from the FASTA"] == "1"
    assert "another genome build" in table.samples["b"].problems[0]


def test_n_in_the_fasta_is_no_mismatch(tmp_path, fasta):
    calls = [gene("EP300").snv(at) for at in range(11, 200, 12)]
    table = call_to_features([write_vcf(tmp_path / "x", calls)], FeatureOptions(reference=fasta))
    assert values(table)["gene:EP300"] == len(calls)
    assert info(table).accounting["contexts known"] == "0%"


@pytest.mark.parametrize("packing", ["plain", "gzip", "bgzip"])
def test_a_fasta_needs_no_index_and_gets_none(packing, tmp_path):
    folder = tmp_path / "genome"
    folder.mkdir()
    plain, path = tmp_path / "plain", folder / "genome.gz"
    plain.write_text(">toy one\nAAcg\ntTTT\n")
    if packing == "bgzip":
        pysam.tabix_compress(str(plain), str(path))
    else:
        path.write_bytes((gzip.compress if packing == "gzip" else bytes)(plain.read_bytes()))
    vcf = write_vcf(tmp_path / "x", ["toy 4 . G A . PASS .", "toy 1 . A C . PASS ."], (), (), None)
    table = call_to_features([vcf], FeatureOptions(reference=path))
    assert values(table) == {"sbs6:C>T": 1, "sbs6:T>G": 1, "sbs96:A[C>T]G": 1}
    assert "small test genome" in info(table).problems[0]
    assert list(folder.iterdir()) == [path]


def test_a_bad_fasta(tmp_path, fasta):
    vcf, cut = write_vcf(tmp_path / "x", snvs()), tmp_path / "cut.fa"
    with pytest.raises(InputError, match="x: is not a FASTA"):
        call_to_features([vcf], FeatureOptions(reference=vcf))
    cut.write_bytes(fasta.read_bytes()[:20_000_000])
    with pytest.raises(InputError, match=r"cut\.fa: its chromosome lengths"):
        call_to_features([vcf], FeatureOptions(reference=cut))
    (tmp_path / "cut.fa.fai").write_bytes(fasta.with_suffix(".fa.fai").read_bytes())
    with pytest.raises(InputError, match=r"cut\.fa: is truncated"):
        call_to_features([vcf], FeatureOptions(reference=cut))


def test_a_panel_without_its_assay_is_marked_sample_by_sample(tmp_path):
    panel, wide = snvs(symbol="NF2")[:3], snvs(symbol="NF2") + snvs()
    maf = write_maf(tmp_path / "x", {"panel": panel, "exome": panel + snvs(), "wide": wide})
    table = call_to_features([maf])
    assert all("--assay" in table.samples[name].problems[0] for name in ("panel", "wide"))
    assert table.samples["exome"].problems == ()
    for assay in ("IMPACT341", "exome"):
        assert call_to_features([maf], FeatureOptions(assay=assay)).samples["panel"].problems == ()


def tumour(silent_share, fractions):
    """SNVs in every fourth codon of three genes, with read counts."""
    dice, calls = random.Random(0), []
    for own in map(gene, GENES):
        for at in range(6, len(own.cds) - 3, 12):
            same = [b for b in "ACGT" if len(set(own.amino_acids({at: b}))) == 1]
            same.remove(own.cds[at - 1])
            is_silent = same and dice.random() < silent_share
            call = own.snv(at, same[0]) if is_silent else own.snv(at - 1, OPPOSITE[own.cds[at - 2]])
            reads = round(100 * dice.choice(fractions))
            calls.append((*call, 100 - reads, reads))
    return calls


@pytest.mark.parametrize(
    ("silent_share", "fractions", "assay", "sign"),
    [
        (0.55, [0.45, 0.5, 1], "exome", "near 0.5 or 1"),
        (0.0, [0.45, 0.5, 1], "IMPACT341", "near 0.5 or 1"),
        (0.6, [0.2, 0.3, 0.7], "exome", "are silent"),
        (0.27, [0.45, 0.5, 1], "exome", None),  # a pure cell line
        (0.27, [0.1, 0.3, 0.45], "IMPACT341", None),  # a hypermutated tumour
    ],
)
def test_germline_calls_are_marked(silent_share, fractions, assay, sign, tmp_path, fasta):
    samples = {"s": tumour(silent_share, fractions)}
    maf = write_maf(tmp_path / "x", samples, ["t_ref_count", "t_alt_count"])
    problems = info(call_to_features([maf], FeatureOptions(reference=fasta, assay=assay))).problems
    assert [sign in text and "germline" in text for text in problems] == [True] * bool(sign)


def test_a_germline_caller_is_marked(tmp_path):
    lines = ["chr22 {} . {} {} . PASS . GT 0/1".format(*snvs()[0])]
    vcf = write_vcf(tmp_path / "x", lines, ["##DeepVariant_version=1.6"], ["s"])
    assert "germline caller" in info(call_to_features([vcf])).problems[0]


def test_records_that_cannot_be_used_do_not_make_an_unmutated_panel(tmp_path):
    lines = [f"chr22 {position} . C <DEL> . PASS ." for position in (10, 20, 30)]
    table = call_to_features(
        [write_vcf(tmp_path / "x", lines, columns=())], FeatureOptions(assay="IMPACT341")
    )
    assert info(table).problems == ("3 of 3 records are not a substitution or small indel",)


def test_an_exome_that_lacks_many_chromosomes_is_marked_but_a_panel_is_not(tmp_path):
    whole = clinical_calls.calls(clinical_calls.MIXED, 100, 0.3)
    cut = [call for call in whole if call[0] in list("12345678")]
    samples = {"whole": whole, "cut": cut, "few": cut[:15]}
    infos = clinical_calls.convert(tmp_path, samples).samples
    assert infos["whole"].problems == infos["few"].problems == ()
    assert "none on chromosome 9, 10, 11" in infos["cut"].problems[0]
    genes = transcripts("GRCh38")
    early = genes.symbol[genes.gene[genes.start < locus(8, 0)]]
    (tmp_path / "genes.txt").write_text("\n".join(set(early)))
    panel = FeatureOptions(assay=str(tmp_path / "genes.txt"), sample="cut")
    assert info(call_to_features(tmp_path / "calls.maf", panel)).problems == ()
