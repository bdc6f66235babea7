"""The right answers of ../shared/formats/README.md, and checks on real cohorts."""

import pandas as pd
import pytest

from call_fixtures import VCF_COLUMNS, call_frame, hotspots, info, values, write_rows
from tumortracer_tools import example
from tumortracer_tools.errors import InputError
from tumortracer_tools.features.calls import call_to_features
from tumortracer_tools.features.calls.changes import trimmed
from tumortracer_tools.features.calls.readers import read_calls
from tumortracer_tools.features.options import FeatureOptions
from tumortracer_tools.genome.builds import CHROMOSOMES, chromosome
from tumortracer_tools.genome.sequence import LETTERS, open_reference
from tumortracer_tools.genome.transcripts import locus


@pytest.fixture
def formats(shared):
    return shared / "formats"


def sparse(shared, build="GRCh37"):
    return shared / f"data/reference/{build}.sparse.fa.gz"


def kept(*paths, column=None):
    found = set()
    for path in paths:
        for call in call_frame(path, column).query("dropped == ''").itertuples():
            shift, ref, alt = trimmed(call.ref, call.alt)
            found.add((call.position + shift, ref, alt))
    return found


@pytest.mark.parametrize(
    "pattern",
    [
        "mutect2/paired*",
        "mutect2/tumour*",
        "strelka2/*",
        "muse/*",
        "vardict/paired*",
        "vardict/tumour*",
        "lofreq/*",
        "somaticsniper/sniper*",
    ],
)
def test_six_callers_agree_with_the_truth(pattern, formats):
    paths, tiny = sorted(formats.glob(pattern)), formats / "reference/somaticseq_tiny"
    calls, truth = (
        {call for call in found if len(call[1]) == len(call[2]) == 1}
        for found in (kept(*paths), kept(tiny / "truth.vcf"))
    )
    assert len(calls & truth) >= 0.9 * max(len(calls), len(truth))
    table = call_to_features(paths, FeatureOptions(reference=tiny / "tiny.fa.gz"))
    assert sum(values(table, prefix="sbs96").values()) >= len(calls)
    assert not any("differs" in key for key in info(table).accounting)


def test_freebayes_agrees_with_strelka(formats):
    found = kept(formats / "freebayes/paired_sarek_args.vcf", column="NA12891")
    assert found == kept(*formats.glob("reference/strelka_demo/somatic.*"))


def test_the_96_classes_equal_sigprofilers(formats, tmp_path):
    folder = formats / "reference/sigprofiler"
    bench = pd.read_csv(folder / "GRCh37_bench.vcf", sep="\t", header=None, dtype=str)
    # On a toy contig every call counts, as in SigProfiler. Some contexts are reversed.
    flip = str.maketrans("ACGT", "TGCA")
    contexts = [c if c[1] == r else c.translate(flip)[::-1] for c, r in bench[[8, 3]].to_numpy()]
    (tmp_path / "toy.fa").write_text(">toy\n" + "".join(contexts) + "\n")
    rows = [["##fileformat=VCFv4.2"], VCF_COLUMNS]
    rows += [["toy", 3 * n + 2, ".", *bench.loc[n, [3, 4]], ".", ".", "."] for n in bench.index]
    table = call_to_features(
        [write_rows(tmp_path / "x", rows)], FeatureOptions(reference=tmp_path / "toy.fa")
    )
    assert values(table) == values(
        call_to_features(options=FeatureOptions(spectrum=folder / "GRCh37.SBS96.all"))
    )


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("varscan2/snp.vcf", 21),
        ("varscan2/native.indel.Somatic.hc", 82),
        ("mutect1/call_stats.txt", 3),
        ("mutect1/normal_first.vcf", 0),
        ("somaticsniper/expected.vcf", 1),
        ("sage_purple/COLO829.purple.somatic.vcf.gz", 9),
        ("sage_purple/empty.purple.somatic.vcf.gz", 0),
    ],
)
def test_somatic_counts(name, count, formats):
    assert len(kept(formats / name)) == count


def test_a_vcf_and_its_maf_agree(formats, shared):
    paths = [formats / f"maf_vcf2maf/test_b38{end}" for end in (".vcf", "_output.maf")]
    assert kept(paths[0]) == kept(paths[1])
    vcf, maf = (
        call_to_features([path], FeatureOptions(reference=sparse(shared, "GRCh38")))
        for path in paths
    )
    families = ("burden", "count", "gene", "hotspot", "sbs6")
    assert values(vcf, prefix=families) == values(maf, prefix=families)


def test_one_tumour_on_both_builds(formats, shared):
    old, new = (formats / f"whole_cases/T001-BRCA.grch{number}.vcf.gz" for number in (37, 38))
    first = values(call_to_features([old], FeatureOptions(reference=sparse(shared))))
    second = values(call_to_features([new], FeatureOptions(reference=sparse(shared, "GRCh38"))))
    gained = {name: second.get(name, 0) - first.get(name, 0) for name in first | second}
    differing = {name for name, gain in gained.items() if gain and not name.startswith("sbs96:")}
    # GRIFIN's coding sequence is out of frame on GRCh37, so one call is read differently.
    assert differing == {"gene:GRIFIN", "burden:nonsynonymous", "burden:silent"}
    # The sparse GRCh37 lacks one call's flanks. A call that changed class would show as a loss.
    assert [gain for name, gain in gained.items() if gain and name.startswith("sbs96:")] == [1]
    with pytest.raises(InputError, match="genome build"):
        call_to_features([new], FeatureOptions(reference=sparse(shared)))


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("mutect2/unfiltered_mito.vcf", "never filtered"),
        ("dragen/header_only.vcf", "--tumor-column"),
    ],
)
def test_refused(name, cause, formats):
    with pytest.raises(InputError, match=cause):
        read_calls(formats / name)


@pytest.mark.parametrize("name", ["chromosome_NA.txt", "unplaced_contigs.txt"])
def test_unplaced_calls_are_counted(name, formats):
    for own in call_to_features([formats / "maf_cbioportal" / name]).samples.values():
        account = own.accounting
        assert account["dropped, not placed on chromosomes 1-22, X or Y"] == account["records read"]


def test_effects_agree_with_the_mafs_own_classes(shared, tmp_path):
    maf = pd.read_csv(shared / "data/tcga/calls/PAAD.maf.gz", sep="\t", dtype=str)
    classes = ["Silent", "Missense_Mutation", "Nonsense_Mutation"]
    maf = maf[maf["Variant_Classification"].isin(classes) & (maf["Variant_Type"] == "SNP")]
    maf = maf.sample(3000, random_state=0).reset_index(drop=True)
    # One call a sample, with its annotation hidden, shows how each was read.
    hidden = maf.drop(columns=["Variant_Classification", "HGVSp_Short"])
    hidden.assign(Tumor_Sample_Barcode=maf.index).to_csv(tmp_path / "x", sep="\t", index=False)
    table = call_to_features([tmp_path / "x"], FeatureOptions(reference=sparse(shared)))
    known = [n for n, own in table.samples.items() if "from position" in " ".join(own.accounting)]
    changes = table.matrix(known, ["burden:nonsynonymous"])[:, 0] > 0
    annotated = maf["Variant_Classification"][list(map(int, known))] != "Silent"
    assert len(known) > 2000
    assert (changes == annotated).mean() >= 0.98


def test_panels_are_told_from_exomes(shared):
    panel = call_to_features([shared / "data/panel/msk_impact_2017.maf.gz"])
    marked = [any("--assay" in text for text in own.problems) for own in panel.samples.values()]
    assert sum(marked) >= 0.99 * len(marked)
    exomes = call_to_features([shared / f"data/tcga/calls/{n}.maf.gz" for n in ("LAML", "UCEC")])
    assert not [own.problems for own in exomes.samples.values() if own.problems]


def test_the_examples_drivers_have_their_real_bases(shared, tmp_path):
    for cancer in example.CANCERS:
        path = example.write_example(tmp_path, cancer).calls
        expected = hotspots(call_to_features([path]))
        calls = call_frame(path)
        with open_reference(sparse(shared, "GRCh38")) as reference:
            contig = [CHROMOSOMES.index(chromosome(name)) for name in calls["contig"]]
            around = locus(contig, calls["position"])[:, None] + range(-3, 2)
            real = [
                "".join(LETTERS[b] for b in own) for own in reference.bases(around, CHROMOSOMES)
            ]
        assert sum(calls["context"].astype(str) == real) >= len(cancer.drivers) == len(expected)
