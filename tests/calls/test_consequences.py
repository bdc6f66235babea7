import pytest

from call_fixtures import gene, hotspots, info, values, write_maf, write_vcf
from tumortracer_tools.features.calls import call_to_features
from tumortracer_tools.features.options import FeatureOptions
from tumortracer_tools.genome.codons import Effect, EffectBasis, read_codon

both_strands = pytest.mark.parametrize("symbol", ["NF2", "CHEK2"])


@pytest.fixture
def convert(tmp_path, fasta):
    return lambda calls: call_to_features(
        [write_vcf(tmp_path / "t.vcf", calls)], FeatureOptions(reference=fasta)
    )


@both_strands
def test_every_snv_of_a_gene_matches_a_plain_translation(symbol, tmp_path, fasta):
    own = gene(symbol)
    assert any(end % 3 for end in own.exon_ends), "no codon is split by an intron"
    cases = [(n + 1, alt) for n, ref in enumerate(own.cds) for alt in "ACGT" if alt != ref]
    # Samples take turns, so that no two of a sample's calls are adjacent.
    samples = {f"s{n}": cases[n::9] for n in range(9)}
    maf = write_maf(tmp_path / "a", {s: [own.snv(*c) for c in cs] for s, cs in samples.items()})
    table = call_to_features([maf], FeatureOptions(reference=fasta))
    for name, chosen in samples.items():
        read = {(at, alt): own.amino_acids({at: alt}) for at, alt in chosen}
        expected = {
            f"{symbol}:c.{at}{own.cds[at - 1]}>{alt}": f"{old}{(at + 2) // 3}{new}"
            for (at, alt), (old, new) in read.items()
            if old != new
        }
        assert hotspots(table, name) == expected
        found = values(table, name)
        assert found["burden:silent"] == len(chosen) - len(expected)
        stops = sum(note.endswith("*") for note in expected.values())
        assert found.get(f"truncating:{symbol}", 0) == stops


@both_strands
def test_splice_sites_are_two_bases_and_named_from_the_nearest_exon(symbol, convert):
    own = gene(symbol)
    ends = own.exon_ends
    sites = [(ends[0], 1), (ends[1], 2), (ends[2] + 1, -1), (ends[3] + 1, -2)]
    beyond = [own.snv(ends[4], intron=3), own.snv(ends[5] + 1, intron=-3), own.snv(1, intron=-1)]
    table = convert([own.snv(at, intron=intron) for at, intron in sites] + beyond)
    assert {name[:-3] for name in hotspots(table)} == {f"{symbol}:c.{a}{i:+}" for a, i in sites}
    assert values(table)[f"truncating:{symbol}"] == 4
    assert info(table).accounting["dropped, outside coding sequence"] == "3"


@both_strands
def test_indels(symbol, convert):
    own = gene(symbol)
    end = own.exon_ends[1]
    table = convert(
        [
            own.deletion(10, 6),
            own.deletion(31, 1),
            own.insertion(40, "ACG"),
            own.insertion(60, "TT"),
            own.deletion(end - 1, 3),
            own.deletion(end + 1, 6, intron=-3),
        ]
    )
    assert hotspots(table) == {
        f"{symbol}:c.10del6": "in frame at codon 4",
        f"{symbol}:c.31del1": "frameshift at codon 11",
        f"{symbol}:c.40ins3": "in frame at codon 14",
        f"{symbol}:c.60ins2": "frameshift at codon 20",
        f"{symbol}:c.{end}+1del3": "splice site",
        f"{symbol}:c.{end + 1}-1del6": "splice site",
    }
    assert values(table, prefix="count") == {
        "count:insertion": 2,
        "count:deletion": 4,
        "count:long_deletion": 2,
    }
    assert values(table)[f"truncating:{symbol}"] == 4
    assert values(table)["burden:indel_share"] == 1


@both_strands
def test_a_doublet_is_one_event_and_its_codon_is_read_whole(symbol, convert):
    own = gene(symbol)
    at = next(
        n + 1
        for n in range(3, len(own.cds), 3)
        if own.cds[n : n + 2] == "CC" and n + 1 not in own.exon_ends
    )
    table = convert([own.snv(at, "T"), own.snv(at + 1, "T")])
    old, new = own.amino_acids({at: "T", at + 1: "T"})
    assert list(hotspots(table).values()) == [f"{old}{(at + 2) // 3}{new}"] * 2
    assert values(table, prefix="count") == {"count:doublet": 1, "count:doublet_CC>TT": 1}
    assert values(table)[f"gene:{symbol}"] == values(table)["burden:nonsynonymous"] == 1
    assert values(table)["sbs6:C>T"] == 2


def test_only_cancer_genes_have_hotspots(convert):
    table = convert([gene("ACO2").deletion(50, 1)])
    assert values(table, prefix=("gene", "trunc", "hot")) == {"gene:ACO2": 1}


def test_padded_indels_equal_trimmed_ones(convert):
    own = gene("NF2")
    position, ref, alt = own.deletion(31, 2)
    tail = own.text(position + len(ref), 4)
    assert values(convert([(position, ref + tail, alt + tail)])) == values(
        convert([(position, ref, alt)])
    )


@pytest.mark.parametrize(
    ("before", "after", "annotated", "effect", "evidence"),
    [
        ("CGA", "TGA", Effect.SILENT, Effect.NONSENSE, EffectBasis.SEQUENCE),
        ("GGN", "GAN", Effect.SILENT, Effect.ALTERED, EffectBasis.SEQUENCE),
        ("CNN", "TNN", Effect.NONSENSE, Effect.NONSENSE, EffectBasis.ANNOTATION),
        ("NNT", "NNC", Effect.NONSENSE, Effect.SILENT, EffectBasis.SEQUENCE),
        ("CNN", "TNN", Effect.UNKNOWN, Effect.ALTERED, EffectBasis.LIKELIEST),
        ("NNG", "NNA", Effect.UNKNOWN, Effect.SILENT, EffectBasis.LIKELIEST),
    ],
)
def test_sequence_then_annotation_then_the_likeliest(before, after, annotated, effect, evidence):
    assert read_codon(before, after, False, annotated)[:2] == (effect, evidence)


def test_a_mafs_context_stands_in_for_the_fasta(tmp_path, fasta):
    own = gene("CHEK2")
    calls = [own.snv(at) for at in range(10, 200, 7)]
    rows = [(*call, own.text(call[0] - 5, 11).lower()) for call in calls]
    maf = write_maf(tmp_path / "a", {"s": rows}, ["ref_context"])
    alone, with_fasta = (
        call_to_features([maf]),
        call_to_features([maf], FeatureOptions(reference=fasta)),
    )
    assert values(alone) == values(with_fasta)
    assert info(alone).accounting["contexts known"] == "100%"


def test_annotation_is_used_only_where_the_codon_is_unknown(tmp_path, fasta):
    own = gene("NF2")
    at = next(n + 1 for n in range(3, 999, 3) if own.cds[n : n + 2] == "CC")
    codon = (at + 2) // 3
    call = (*own.snv(at, "T"), "Nonsense_Mutation", f"p.Gln{codon}Ter")
    maf = write_maf(tmp_path / "a", {"s": [call]}, ["Variant_Classification", "HGVSp_Short"])
    unknown, known = (
        call_to_features([maf]),
        call_to_features([maf], FeatureOptions(reference=fasta)),
    )
    assert list(hotspots(unknown).values()) == [f"Q{codon}*"]
    assert values(unknown)["truncating:NF2"] == 1
    assert list(hotspots(known).values()) == [f"P{codon}S"]
    assert "truncating:NF2" not in values(known)


@pytest.mark.parametrize(
    "field",
    [
        "CSQ=T|missense_variant|x,T|stop_gained&splice_region_variant|YES|",
        "ANN=T|stop_gained|HIGH|NF2|",
        "FUNCOTATION=[NF2|hg38|NONSENSE||SNP]",
    ],
)
def test_vcf_annotations(field, tmp_path):
    line = f"chr22 {gene('NF2').at(31)} . C T . PASS {field}"
    table = call_to_features([write_vcf(tmp_path / "t.vcf", [line], columns=())])
    assert values(table)["truncating:NF2"] == 1
    assert info(table).accounting["effects from the file's annotation"] == "1"


@pytest.mark.parametrize(("build", "position"), [("GRCh37", 1295228), ("GRCh38", 1295113)])
@pytest.mark.parametrize(
    ("assay", "kept"),
    [(None, True), ("genome", True), ("IMPACT341", True), ("genes.txt", True), ("exome", False)],
)
def test_tert_promoter(build, position, assay, kept, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "genes.txt").write_text("TERT\nTP53\n")
    lines = [f"5 {position + shift} . G A . PASS ." for shift in (0, 22, 40)]
    vcf = write_vcf(tmp_path / "t.vcf", lines, columns=(), build=build)
    promoter = {"hotspot:TERT_promoter:c.-124C>T": 1, "hotspot:TERT_promoter:c.-146C>T": 1}
    assert values(call_to_features([vcf], FeatureOptions(assay=assay))) == {
        "burden:nonsynonymous": 0,
        "burden:silent": 0,
    } | (promoter if kept else {})
