"""Drivers that the chosen transcript does not show. Positions are the published ones."""

import pytest

from call_fixtures import hotspots, values, write_vcf
from tumortracer_tools.features.calls import call_to_features
from tumortracer_tools.features.options import FeatureOptions
from tumortracer_tools.formats.vcf import file as vcf_file

TO_GRCH38 = {"7": 359_946, "9": 1, "12": -152_934}
ACCEPTOR, DONOR = 116_411_903, 116_412_043  # MET c.2888 and c.3028 on GRCh37
SKIPPING = {"MET:exon14_skipping": "exon 14 skipping"}


@pytest.fixture(params=["GRCh37", "GRCh38"])
def convert(request, tmp_path, monkeypatch):
    monkeypatch.setattr(
        vcf_file, "SMALL_FILE", 0
    )  # read as a genome is, skipping what cannot count

    def one_call(contig, position, ref, alt):
        position += TO_GRCH38[contig] * (request.param == "GRCh38")
        line = f"{contig} {position} . {ref} {alt} . PASS ."
        path = write_vcf(tmp_path / "t.vcf", [line], columns=(), build=request.param)
        return call_to_features([path], FeatureOptions(assay="exome"))

    return one_call


@pytest.mark.parametrize(
    ("call", "name", "note"),
    [
        (("9", 21_994_233, "TC", "T"), "CDKN2A:p14ARF_c.97del1", "frameshift at codon 33"),
        (("9", 21_994_137, "C", "T"), "CDKN2A:p14ARF_c.193+1G>A", "splice site"),
        (("12", 25_368_475, "CA", "C"), "KRAS:4A_c.469del1", "frameshift at codon 157"),
    ],
)
def test_an_exon_of_another_isoform_counts_for_its_gene(call, name, note, convert):
    table, (symbol, _, change) = convert(*call), name.partition(":")
    assert hotspots(table) == {name: f"{note} in isoform {change.partition('_')[0]}"}
    assert values(table)[f"gene:{symbol}"] == values(table)[f"truncating:{symbol}"] == 1


@pytest.mark.parametrize(
    ("call", "name"),
    [
        (("12", 25_398_284, "C", "T"), "KRAS:c.35G>A"),
        (("9", 21_971_120, "G", "A"), "CDKN2A:c.238C>T"),
    ],
)
def test_a_shared_exon_counts_once_on_the_chosen_transcript(call, name, convert):
    table = convert(*call)
    assert list(hotspots(table)) == [name]
    assert list(values(table, prefix="gene:").values()) == [1]


@pytest.mark.parametrize(
    ("position", "ref", "alt", "name"),
    [
        (DONOR, "G", "C", "c.3028G>C"),
        (DONOR + 1, "G", "T", "c.3028+1G>T"),
        (DONOR + 3, "A", "G", "c.3028+3A>G"),
        (ACCEPTOR - 1, "G", "A", "c.2888-1G>A"),
        (ACCEPTOR - 20, "TTTCTTTCTCT", "T", "c.2888-19del10"),
        (ACCEPTOR - 6, "TTTAAGATC", "T", "c.2888-1del8"),
    ],
)
def test_met_exon_14_skipping(position, ref, alt, name, convert):
    table = convert("7", position, ref, alt)
    found = hotspots(table)
    assert found.pop(f"MET:{name}")
    assert found == SKIPPING
    assert values(table)["gene:MET"] == values(table)["burden:nonsynonymous"] == 1


@pytest.mark.parametrize(
    "call",
    [
        (DONOR - 20, "A", "G"),
        (DONOR + 20, "T", "A"),
        (ACCEPTOR - 18, "T", "C"),
        (ACCEPTOR - 24, "TCTTT", "T"),
        (ACCEPTOR - 9, "GT", "G"),
        (ACCEPTOR - 42, "ATAGCC", "A"),
    ],
)
def test_other_changes_near_met_exon_14_are_not_skipping(call, convert):
    assert SKIPPING.keys().isdisjoint(hotspots(convert("7", *call)))
