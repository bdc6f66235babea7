"""A whole genome's features, and the inputs that must not pass for one."""

import numpy as np
import pandas as pd
import pytest

import tumortracer_tools as tt
from call_fixtures import reverse_complement
from genome_calls import genome, write_genome_vcf
from tumortracer_tools.features.calls.changes import split_records
from tumortracer_tools.features.calls.filters.ledger import Ledger
from tumortracer_tools.features.calls.genome_wide.classes import DOUBLETS, INDELS, indel_classes
from tumortracer_tools.features.calls.genome_wide.recognition import between_genes, near_exons
from tumortracer_tools.features.calls.readers.records import call_table
from tumortracer_tools.features.density.findings import AUTOSOMAL
from tumortracer_tools.features.table_file import write_table
from tumortracer_tools.formats.vcf import file as vcf_file
from tumortracer_tools.genome.builds import CHROMOSOMES, chromosome_index
from tumortracer_tools.genome.genes import gene_spans
from tumortracer_tools.genome.megabases import megabase_names, megabase_of
from tumortracer_tools.genome.sequence import open_reference
from tumortracer_tools.genome.substitutions import CONTEXTS
from tumortracer_tools.genome.transcripts import locus, transcripts


def featurize(calls, **options):
    return tt.featurize(calls=calls, **{"build": "GRCh37"} | options)


def values(cohort, family):
    rows = cohort.tables["calls"].rows
    rows = rows[rows["feature"].str.startswith(family)]
    return dict(zip(rows["feature"].str.removeprefix(family), rows["value"], strict=True))


def info(cohort):
    [only] = cohort.tables["calls"].samples.values()
    return only


def loci(calls):
    return locus(calls["chrom"].map(chromosome_index), calls["pos"] - 1)


def coding(count, seed=1):
    start = np.random.default_rng(seed).choice(transcripts("GRCh37").start, count)
    chrom, pos = np.array(CHROMOSOMES)[start >> 32], start % 2**32 + 2
    return genome(count, seed=seed).assign(chrom=chrom, pos=pos)


def test_a_genome_needs_no_option_and_every_snv_is_counted():
    calls = genome(3000)
    cohort = featurize(calls)
    classes = calls["ref_context"].str[0] + "[" + calls["ref"] + ">" + calls["alt"] + "]"
    bins = calls["chrom"] + ":" + ((calls["pos"] - 1) // 10**6).astype(str)
    assert info(cohort).assay.kind == "genome"
    assert values(cohort, "density:") == bins.value_counts().to_dict()
    expected = (classes + calls["ref_context"].str[2]).value_counts().to_dict()
    assert values(cohort, "genome_sbs96:") == expected
    assert sum(values(cohort, "sbs96:").values()) < 100
    assert list(cohort.info("t")) == ["calls", "genome_spectrum", "density"]


def test_a_stored_table_of_calls_brings_the_genome_with_it(tmp_path):
    calls, model = genome(6000), tt.load_model()
    usual = pd.Series(model.manifest.profiles["density"]["mean"], AUTOSOMAL)
    bins = "density:" + calls["chrom"] + ":" + (calls["pos"] // 10**6).astype(str)
    cohort = featurize(calls[bins.map(usual) > usual.quantile(0.3)])
    write_table(cohort.tables["calls"], tmp_path / "calls.tsv")
    answer = model.predict(tmp_path / "calls.tsv")
    assert answer.at[0, "inputs"] == "calls+genome_spectrum+density"
    pd.testing.assert_frame_equal(answer, model.predict(cohort))


def test_without_contexts_the_density_stays_and_the_loss_is_named():
    cohort = featurize(genome(3000).drop(columns="ref_context"))
    assert list(cohort.info("t")) == ["calls", "density"]
    assert "--reference" in info(cohort).accounting["spectrum"]


@pytest.mark.parametrize("symbol", ["TP53", "KRAS", "NOTCH2", "BRCA2", "AR", "RET", "SMAD4"])
def test_a_gene_falls_in_the_same_bin_on_both_builds(symbol):
    spans = {b: gene_spans(b).set_index("symbol").loc[symbol] for b in ("GRCh37", "GRCh38")}
    middles = {build: (span["start"] + span["end"]) // 2 for build, span in spans.items()}
    chrom = spans["GRCh37"]["chrom"]
    [at] = megabase_of(locus([chromosome_index(chrom)], [middles["GRCh38"]]), "GRCh38")
    assert megabase_names()[at] == f"{chrom}:{middles['GRCh37'] // 10**6}"


def test_a_doublet_has_one_class_on_either_strand():
    pairs = [name.split(">") for name in DOUBLETS]
    pairs += [[reverse_complement(bases) for bases in pair] for pair in pairs]
    doublets = genome(len(pairs), seed=5).assign(ref_context="")
    doublets[["ref", "alt"]] = pairs
    cohort = featurize(pd.concat([genome(1000), doublets]))
    assert values(cohort, "genome_dbs78:") == dict.fromkeys(DOUBLETS, 2)
    assert values(cohort, "burden:genome_") == {"snvs": 1000, "doublets": 156}


@pytest.mark.parametrize(
    ("before", "removed", "added", "after", "name"),
    [
        ("GAC", "T", "", "GAC", "1:Del:T:0"),
        ("GAC", "A", "", "AAAG", "1:Del:T:3"),
        ("ACGG", "G", "", "GGGGGT", "1:Del:C:5"),
        ("GAC", "", "T", "TTG", "1:Ins:T:2"),
        ("GGT", "CA", "", "CACAGG", "2:Del:R:2"),
        ("TAGC", "", "AGC", "TTT", "3:Ins:R:1"),
        ("GGT", "", "ACGTCA", "ACGGG", "5:Ins:R:0"),
        ("GGG", "TAGC", "", "TAAA", "4:Del:M:2"),
        ("AGC", "TAGC", "", "CCC", "4:Del:M:3"),
        ("GGG", "TACCATGCAA", "", "TACCATGTT", "5:Del:M:5"),
        ("GGG", "TAC", "", "AAA", "3:Del:R:0"),
        ("GGG", "TAC", "G", "AAA", None),
        ("NNN", "T", "", "AAA", None),
    ],
)
def test_indel_classes(tmp_path, before, removed, added, after, name):
    (tmp_path / "x.fa").write_text(f">1\n{before}{removed}{after}\n")
    calls = call_table([len(before) + 1], contig="1", ref=removed or "-", alt=added or "-")
    changes = split_records(calls, np.zeros(1, int), CHROMOSOMES, Ledger(calls))
    with open_reference(tmp_path / "x.fa") as reference:
        [at] = indel_classes(changes, calls, reference)
    assert [*INDELS, None][at] == name


def off_target(calls):
    return calls[~near_exons(loci(calls), "GRCh37")].assign(t_ref_count=3, t_alt_count=3)


@pytest.mark.parametrize(
    ("cut", "cause"),
    [
        (lambda calls: pd.concat([coding(300), calls[::3]]), "gather at exons"),
        (lambda calls: pd.concat([coding(60), off_target(calls)]), "few reads"),
        (lambda calls: calls[~calls["chrom"].isin(["21", "22"])], "arms have no call"),
        (lambda calls: calls[~between_genes(loci(calls), "GRCh37")], "between genes"),
        (lambda calls: calls[::60], "under 100"),
    ],
)
def test_a_part_of_a_genome_is_never_scored_as_one(cut, cause):
    calls = cut(genome(3000))
    unnamed, named = featurize(calls), featurize(calls, assay="genome")
    assert info(unnamed).assay.kind == "exome"
    assert list(unnamed.info("t")) == list(named.info("t")) == ["calls"]
    assert cause in info(named).accounting["genome-wide"]


def test_the_users_assay_holds():
    assert list(featurize(genome(3000), assay="exome").info("t")) == ["calls"]


def test_a_germline_callers_genome_gives_no_genome_wide_input(tmp_path):
    path = write_genome_vcf(tmp_path / "t.vcf", genome(3000), "DRAGEN")
    path.write_text(path.read_text().replace("\t0/0:40,0", "").replace("\tNORMAL", ""))
    assert list(featurize(path).info("t")) == ["calls"]


def test_a_genome_that_is_mostly_formalin_keeps_only_its_coding_calls():
    is_deaminated = ["C>T" in name for name in CONTEXTS]
    damage = genome(12_000, seed=2, odds=is_deaminated).assign(t_ref_count=77, t_alt_count=3)
    cohort = featurize(pd.concat([genome(6000), damage]))
    assert list(cohort.info("t")) == ["calls"]
    assert "germline or artefacts" in info(cohort).accounting["genome-wide"]


@pytest.mark.parametrize(
    ("verdicts", "source", "options"),
    [
        ({"filter": ["PASS", "weak_evidence"]}, "Mutect2\n##source=FilterMutectCalls", {}),
        ({"info": ["SS=2", "SS=1"]}, "VarScan2", {}),
        ({"t_alt_count": [20, 2]}, "Mutect2\n##source=FilterMutectCalls", {"min_tumor_reads": 5}),
    ],
)
def test_a_large_vcf_counts_just_the_calls_that_pass(tmp_path, verdicts, source, options):
    calls = genome(12_000).assign(**{key: pair * 6000 for key, pair in verdicts.items()})
    cohort = featurize(write_genome_vcf(tmp_path / "t.vcf", calls, source), **options)
    passing = featurize(write_genome_vcf(tmp_path / "passing.vcf", calls[::2], source))
    assert values(cohort, "density:") == values(passing, "density:") != {}
    assert info(cohort).accounting["records read"] == "12000"


def test_a_vcf_past_the_limit_is_not_counted_in_part(tmp_path, monkeypatch):
    path = write_genome_vcf(tmp_path / "t.vcf", genome(12_000))
    monkeypatch.setattr(vcf_file, "MAX_DISTANT", 5000)
    monkeypatch.setattr("tumortracer_tools.features.calls.readers.vcf._MOST_REREAD", 5000)
    cohort = featurize(path, assay="genome")
    assert list(cohort.info("t")) == ["calls"]
    assert "too large" in info(cohort).accounting["genome-wide"]


@pytest.fixture
def matrix(tmp_path):
    counts = pd.DataFrame({"t": np.arange(96) + 60}, pd.Index(CONTEXTS, name="MutationType"))
    counts.to_csv(tmp_path / "sbs96.tsv", sep="\t")
    return tmp_path / "sbs96.tsv"


def test_a_matrix_is_the_genomes_spectrum_with_calls_or_without(matrix):
    alone, calls = tt.featurize(spectrum=matrix, assay="genome"), genome(10_000)
    both = featurize(calls, spectrum=matrix)
    expected = dict(zip(CONTEXTS, range(60, 156), strict=True))
    assert values(alone, "genome_sbs96:") == values(both, "genome_sbs96:") == expected
    assert values(both, "sbs96:") == values(featurize(calls), "sbs96:")
    assert tt.load_model().predict(alone).at[0, "inputs"] == "genome_spectrum"


def test_a_matrix_alone_must_be_said_to_be_a_genomes(matrix):
    with pytest.raises(tt.InputError, match="--assay genome"):
        tt.featurize(spectrum=matrix)


def test_a_list_of_drivers_does_not_pass_for_a_genomes_calls(matrix):
    cohort = featurize(coding(4), spectrum=matrix, assay="genome")
    assert "too few for a genome" in info(cohort).problems[0]


def test_a_sheet_of_files_takes_a_genomes_spectrum_by_name(matrix, tmp_path):
    (tmp_path / "drivers.txt").write_text("BRAF V600E")
    sheet = tmp_path / "files.csv"
    sheet.write_text("sample,assay,alterations\nt,genome,drivers.txt\nu,TSO500,drivers.txt\n")
    cohort = tt.featurize(files=sheet, spectrum=matrix)
    assert list(cohort.tables["genome_spectrum"].samples) == ["t"]
    # The sheet may be one batch of a cohort, in which another tumour has this spectrum.
    sheet.write_text("sample,assay,alterations\nu,genome,drivers.txt\n")
    with pytest.raises(tt.InputError, match="it has 't', they have 'u'"):
        tt.featurize(files=sheet, spectrum=matrix)


def test_an_exomes_spectrum_does_not_pass_for_a_genomes(matrix):
    counts = pd.DataFrame({"t": np.arange(96) % 2}, pd.Index(CONTEXTS, name="MutationType"))
    counts.to_csv(matrix, sep="\t")
    answer = tt.load_model().predict(tt.featurize(spectrum=matrix, assay="genome")).iloc[0]
    assert answer["called"] == "no"
    assert "48 SNVs may be an exome's" in answer["reason"]
