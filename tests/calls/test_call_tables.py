"""Tables of calls: their layouts, their verdicts, and values that cannot be what they say."""

import pytest

from call_fixtures import (
    MAF_COLUMNS,
    call_frame,
    gene,
    kept,
    values,
    write_maf,
    write_rows,
    write_vcf,
)
from tumortracer_tools.errors import InputError
from tumortracer_tools.features.calls import call_to_features
from tumortracer_tools.features.calls.readers import read_calls
from tumortracer_tools.features.calls.readers.records import allele_fraction
from tumortracer_tools.features.options import FeatureOptions

GRCH38 = FeatureOptions(build="GRCh38")
ANNOVAR = "Chr Start End Ref Alt Func.refGene"


def table_of(folder, *lines, name="t.txt"):
    return write_rows(folder / name, [line.split(" ") for line in lines])


def maf_of(folder, columns, *cells):
    calls = [(n, "C", "T", *own.split(" ")) for n, own in enumerate(cells, start=1)]
    return write_maf(folder / "t.maf", {"t": calls}, columns.split())


def spelled(style):
    """An SNV, a deletion and an insertion as start, end, reference and alternate allele."""
    own = gene("CHEK2")
    (at, ref, alt), (cut, lost, _), (put, base, added) = calls = (
        own.snv(11),
        own.deletion(30, 2),
        own.insertion(50, "AT"),
    )
    return {
        "vcf": [(p, p + len(r) - 1, r, a) for p, r, a in calls],
        "annovar": [
            (at, at, ref, alt),
            (cut + 1, cut + 2, lost[1:], "-"),
            (put, put, "-", added[1:]),
        ],
        "ensembl": [
            (at, at, ref, alt),
            (cut + 1, cut + 2, lost[1:], "-"),
            (put + 1, put, "-", added[1:]),
        ],
        "bed": [(at - 1, at, ref, alt), (cut, cut + 2, lost[1:], "-"), (put - 1, put, base, added)],
    }[style]


@pytest.mark.parametrize(
    ("header", "style"),
    [
        ("CHROM POS END REF ALT", "vcf"),
        ("Chromosome Position Stop Reference Variant_Allele", "annovar"),
        ("seqnames start end ref alt", "ensembl"),
        ("#chrom chromStart chromEnd ref alt", "bed"),
        (ANNOVAR, "annovar"),
        ("", "annovar"),
    ],
)
def test_any_table_of_positions_and_alleles_equals_a_maf(header, style, tmp_path):
    maf = write_maf(tmp_path / "m", {"t": [(p, r, a) for p, _, r, a in spelled("vcf")]})
    rows = [["chr22", *call, *["exonic"] * (header == ANNOVAR)] for call in spelled(style)]
    path = write_rows(tmp_path / "t.tsv", [header.split()] * bool(header) + rows)
    found = call_to_features([path], GRCH38)
    assert (list(found.samples), values(found)) == (["t"], values(call_to_features([maf])))


@pytest.mark.parametrize("name", ["Sample", "Patient_ID", "case", "Tumour", "DepMap_ID"])
def test_a_plain_cohort_is_split_by_sample(name, tmp_path):
    path = table_of(tmp_path, f"{name} chr pos ref alt", "a 1 5 C T", "b 1 5 C T")
    assert read_calls(path).samples == ["a", "b"]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["ID chr pos ref alt", *(f"{s} 1 {n} C T" for s in "ab" for n in (1, 2))], "several"),
        (["1 5 C T a", "1 6 C T b"], "no header line"),
        (["chr pos ref alt filter", "1 5 C T good"], "no call that passes"),
        (["chr pos ref", "1 5 C"], "no column for the alternate allele"),
        (["chr pos ref alt", "1 1.54E+08 C T", "1 25398284 C T"], "spreadsheet has rounded"),
        (["chr pos ref alt", *(f"1 1{n}4000000 C T" for n in range(3))], "spreadsheet has rounded"),
    ],
)
def test_a_table_that_would_be_misread_is_refused(lines, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        read_calls(table_of(tmp_path, *lines))


@pytest.mark.parametrize(
    ("columns", "cells"),
    [
        ("Ref_allele_depth Alt_allele_depth", "995 5"),
        ("tumor_alt_count tumor_depth", "5 1000"),
        ("VAF", "0.005"),
        ("tumor_f", "0.005"),
        ("t_vaf", "0.5%"),
        ("VAF(%)", "0.5"),
        ("VAF(%)", "0.5%"),
        ("AF", "0.005"),
        ("VAF t_depth", "0.005 1000"),
    ],
)
def test_counts_and_fractions_under_their_common_names(columns, cells, tmp_path):
    calls = read_calls(table_of(tmp_path, f"chr pos ref alt {columns}", f"1 5 C T {cells}")).calls
    assert allele_fraction(calls) == pytest.approx([0.005])


def test_a_column_with_values_over_one_holds_percentages(tmp_path):
    calls = read_calls(maf_of(tmp_path, "VAF", "35", "0.5", "NA", "0")).calls
    assert allele_fraction(calls) == pytest.approx([0.35, 0.005, float("nan"), 0], nan_ok=True)
    assert calls.dropped.equals("").tolist() == [True, True, True, False]


@pytest.mark.parametrize(
    ("columns", "cells", "expected"),
    [
        ("AF AFR_AF gnomADe_AF", "0.2 0.9 0.1", 0.2),
        ("ExAC_AF MAX_AF", ". 0.2", 0.2),
        ("gnomAD_non_cancer_AF 1000G_AF", "0.2 0.1", 0.2),
        ("AF AF_popmax AF AF_popmax", ". . 0.1 0.2", 0.2),
        ("AF gnomAD_AC", "0.2 1", -1),
    ],
)
def test_population_frequencies(columns, cells, expected, tmp_path):
    calls = call_frame(maf_of(tmp_path, columns, cells))
    assert calls["population_frequency"].fillna(-1).tolist() == pytest.approx([expected])
    assert calls["tumor_fraction"].isna().all()


@pytest.mark.parametrize(
    ("columns", "passing", "failing"),
    [
        ("Mutation_Status", ["Somatic", "UNKNOWN", "NA"], ["GERMLINE", "LOH", "None", "Uncalled"]),
        ("Validation_Status", ["Valid", "Untested", ""], ["Invalid", "Redacted", "Wildtype"]),
        ("FILTER", ["PASS", "pass", ".", "wga"], ["panel_of_normals", "PASS;oxog"]),
        ("AS_FilterStatus", ["SITE", "SITE|base_qual"], ["[weak_evidence,base_qual]"]),
        ("i_judgement", ["KEEP"], ["REJECT"]),
        ("GDC_FILTER", ["", "NonExonic", "wga_pair"], ["ndp", "gdc_pon", "multiallelic;NonExonic"]),
        ("GDC_FILTER hotspot", ["gdc_pon;common_in_gnomAD Y"], ["gdc_pon N", "ndp Y"]),
        ("GDC_FILTER MC3_Overlap", ["ndp True"], ["ndp False", "BadSeq True"]),
        ("GDC_FILTER FILTER", ["NonExonic panel_of_normals"], ["NonExonic t_lod_fstar"]),
    ],
)
def test_a_row_that_its_source_rejected(columns, passing, failing, tmp_path):
    found = kept(maf_of(tmp_path, columns, *passing, *failing))
    assert [call[0] for call in found] == list(range(1, len(passing) + 1))


def test_funcotators_long_header_and_its_word_on_filtering(tmp_path):
    path = write_maf(tmp_path / "p.maf", {"__UNKNOWN__": [gene("NF2").snv(11)]})
    rows = "## contig=<ID=chrUn,length=2000>\n" * 4000 + path.read_text()
    path.write_text("#version 2.4\n## tumor_sample=t\n" + rows)
    assert (list(call_to_features([path]).samples), read_calls(path).has_normal) == (["p"], False)
    path.write_text("## filtering_status=Warning: unfiltered Mutect 2 calls.\n" + rows)
    with pytest.raises(InputError, match="never filtered"):
        read_calls(path)


def test_a_stray_byte_in_an_unused_column(tmp_path):
    path = maf_of(tmp_path, "Comments", "cafe")
    path.write_bytes(path.read_bytes().replace(b"cafe", b"caf\xe9"))
    assert len(kept(path)) == 1


@pytest.mark.parametrize("mark", ["NA", "nan", "NaN", ".", "", "-"])
def test_a_missing_value_is_no_allele(mark, tmp_path):
    at, ref, alt = gene("NF2").snv(11)
    clean = values(call_to_features([write_maf(tmp_path / "a", {"t": [(at, ref, alt)]})]))
    rows = [[*MAF_COLUMNS, "Tumor_Seq_Allele1", "Variant_Type"]]
    rows += [["t", 38, 22, at, ref, mark, alt, "SNP"], ["t", 38, 22, at + 9, ref, ref, mark, "SNP"]]
    assert values(call_to_features([write_rows(tmp_path / "b", rows)])) == clean


def test_a_missing_value_is_no_allele_in_a_vcf(tmp_path):
    at, ref, _ = gene("NF2").snv(11)
    assert "gene:NF2" not in values(
        call_to_features([write_vcf(tmp_path / "v", [(at, ref, "NA")])])
    )


@pytest.mark.parametrize("named", [1, 14])
@pytest.mark.parametrize("order", [1, -1])
def test_annovar_keeps_the_verdicts_and_reads_of_its_vcf(named, order, tmp_path):
    others = [f"Otherinfo{n + 1}" for n in range(named)] if named > 1 else ["Otherinfo"]
    pair = " ".join(["0/0:9,0", "0/1:13,7"][::order])
    lines = [
        f"1 {n} {n} C T exonic 0.25 . 9 1 {n} . C T . {verdict} GT:AD {pair}"
        for n, verdict in enumerate(["PASS DP=29", "germline DP=29", "PASS SS=1"], start=1)
    ]
    path = table_of(tmp_path, " ".join([ANNOVAR, *others]), *lines, name="p.hg19_multianno.txt")
    assert (kept(path), read_calls(path).build_names) == ([[1, "T", 7, 20]], ["hg19"])


@pytest.mark.parametrize(
    ("columns", "cells", "expected"),
    [
        ("n_depth", "30", True),
        ("Matched_Norm_Sample_Barcode", "t-blood", True),
        ("Matched_Norm_Sample_Barcode n_depth", "NORMAL ", None),
        ("Matched_Norm_Sample_Barcode n_depth", "FFPE_POOLED 30", False),
        ("t_depth", "30", None),
    ],
)
def test_whether_a_normal_was_used(columns, cells, expected, tmp_path):
    assert read_calls(maf_of(tmp_path, columns, cells)).has_normal is expected


def test_a_vcf_saved_as_a_table_keeps_its_rules(tmp_path):
    lines = [f"1,{n},.,C,T,.,PASS,SS={n},GT:RD:AD,0/1:13:7\n" for n in (1, 2)]
    (tmp_path / "t").write_text(
        "CHROM,POS,ID,REF,ALT,QUAL,FILTER,INFO,FORMAT,TUMOR\n" + "".join(lines)
    )
    assert (kept(tmp_path / "t"), read_calls(tmp_path / "t").samples) == ([[2, "T", 7, 20]], [""])


def test_one_slip_does_not_turn_fractions_into_percentages(tmp_path):
    fractions = allele_fraction(read_calls(maf_of(tmp_path, "VAF", *["0.3"] * 20, "6")).calls)
    assert fractions == pytest.approx([*[0.3] * 20, float("nan")], nan_ok=True)


def test_a_hotspot_that_the_gdc_rejected_does_not_count(tmp_path):
    rows = [[*MAF_COLUMNS, "GDC_FILTER"], ["t", 38, 7, 140753336, "A", "T", "common_in_gnomAD"]]
    rows.append(["t", 38, "12.0", "25245350.0", "C", "T", ""])
    found = values(call_to_features([write_rows(tmp_path / "t", rows)]), prefix="gene:")
    assert found == {"gene:KRAS": 1}


@pytest.mark.parametrize(
    "header",
    [
        "chr Coordinate WT Mutant",
        "Chr Genomic_Position Reference_Base Variant_Base",
        "Chr Start Ref Obs",
        "chr Position_(hg19) ref_nt alt_nt",
    ],
)
def test_other_usual_names_of_the_columns(header, tmp_path):
    file = read_calls(table_of(tmp_path, f"Variant {header} RO AO", "V600E 1 5 C T 13 7"))
    assert (kept(file.path), file.build_names) == ([[5, "T", 7, 20]], ["hg19"] * ("hg19" in header))


@pytest.mark.parametrize(("columns", "cells"), [("TUMOR.AD", "13,7"), ("RD AD", "13 7")])
def test_ad_is_a_pair_of_counts_or_the_variants_alone(columns, cells, tmp_path):
    path = table_of(tmp_path, f"chr pos ref alt {columns}", f"1 5 C T {cells}")
    assert kept(path) == [[5, "T", 7, 20]]


@pytest.mark.parametrize(
    ("column", "cells", "positions"),
    [
        ("filter_status", "PASS VarFreq,Strand", [1]),  # of VarScan's fpfilter
        ("Status", "PASS FAIL", [1]),
        ("MS", "Somatic Germline Unknown Somatic", [1, 3, 4]),
        ("Origin", "likely_germline somatic", [2]),
        ("call", "KEEP REJECT", [1]),
        ("Somatic", "TRUE FALSE", [1]),
        ("is_germline", "no yes", [1]),
        ("SS", "2 1", [1]),
        ("i_oxoGCut", "0 1", [1]),
        # These say nothing of the call.
        ("SOMATIC", "1 0", [1, 2]),
        ("SOMATIC", "FALSE FALSE", [1, 2]),
        ("SS", "0 1", [1, 2]),
        ("Control", "Germline Germline", [1, 2]),
        ("ClinVar_origin", "somatic germline", [1, 2]),
        ("Origin", "somatic germline . . .", [1, 2, 3, 4, 5]),
    ],
)
def test_a_verdict_is_known_by_its_words_but_an_annotation_is_none(
    column, cells, positions, tmp_path
):
    assert [call[0] for call in kept(maf_of(tmp_path, column, *cells.split()))] == positions


@pytest.mark.parametrize("reads", ["DP=9 GT:AD 0/1:13,7", "DP4=6,7,3,4"])
@pytest.mark.parametrize("is_one_cell", [False, True])
def test_annovars_vcf_is_found_below_a_structural_variant(reads, is_one_cell, tmp_path):
    lines = [ANNOVAR.replace(" ", ",") + ",Otherinfo"]
    for n, (alt, verdict) in enumerate([("<DEL>", "low"), ("T", "PASS"), ("T", "low")]):
        cells = f"0.5 . 9 1 {n + 1} . C {alt} . {verdict} {reads}".split()
        other = ("\t" if is_one_cell else '","').join(cells)
        lines.append(f'1,{n + 1},{n + 1},C,{alt},exonic,"{other}"')
    (tmp_path / "t.csv").write_text("\n".join([*lines, ""]))
    assert kept(tmp_path / "t.csv") == [[2, "T", 7, 20]]


def test_a_copied_vcf_is_known_by_its_genotypes_under_any_names(tmp_path):
    lines = [f"1 {n} {n} C T exonic 1 {n} . C T . PASS SS={n} GT:AD 0/1:13,7" for n in (1, 2)]
    path = table_of(tmp_path, ANNOVAR + "".join(f" V{n}" for n in range(10)), *lines)
    assert kept(path) == [[2, "T", 7, 20]]


def test_rs_row_numbers_do_not_shift_the_columns(tmp_path):
    path = table_of(tmp_path, "chr pos ref alt", *(f"{n} 01 {n + 4} C T" for n in (7, 2, 3)))
    assert [call[:2] for call in kept(path)] == [[11, "T"], [6, "T"], [7, "T"]]


def first_codon_base_for_a_stop(symbol):
    """A C>T whose effect only the rest of its codon could tell."""
    cds = gene(symbol).cds
    return next(at + 1 for at in range(0, len(cds), 3) if cds[at : at + 3] == "CGA")


def combined_output(path, effect_column, *rows):
    header = ("Chromosome", "Genomic Position", "Reference Call", "Alternative Call")
    top = [
        ("[Analysis Details]",),
        ("Pair ID", "P1"),
        ("[Fusions]",),
        ("NA",),
        ("[Small Variants]",),
    ]
    return write_rows(path, [*top, (*header, "P-Dot Notation", effect_column), *rows])


@pytest.mark.parametrize(
    "word", ["stop_gained", "Stop gained", "splice_region_variant:stop_gained"]
)
@pytest.mark.parametrize("column", ["Consequence(s)", "ANN[0].EFFECT", "Mutation type"])
def test_a_column_of_consequences_counts_under_any_name(tmp_path, column, word):
    base = first_codon_base_for_a_stop("NF2")
    row = (22, *gene("NF2").snv(base, "T"), f"NP_1.1:p.(Arg{base // 3 + 1}Ter)", word)
    path = combined_output(tmp_path / "a", column, row)
    table = call_to_features([path], FeatureOptions(build="GRCh38"))
    assert values(table)["truncating:NF2"] == 1
    assert f"R{base // 3 + 1}*" in table.rows["note"].tolist()


def test_a_combined_output_may_have_no_small_variant(tmp_path):
    assert not len(
        read_calls(combined_output(tmp_path / "a", "Consequence(s)", ("NA", "", ""))).calls
    )


def test_an_ion_reporter_table_is_refused_with_what_to_give(tmp_path):
    rows = [("##name=x",), ("Locus", "Genotype", "Ref", "Type"), ("chr22:5", "C/T", "C", "SNV")]
    with pytest.raises(InputError, match=r"Ion Reporter.*give the VCF"):
        read_calls(write_rows(tmp_path / "a", rows))


def test_a_maf_of_cbioportal_is_read_below_its_comments(tmp_path):
    calls = [(at, "C", "T", "SOMATIC", "FAILED") for at in (1, 2)]
    path = write_maf(tmp_path / "a", {"s": calls}, ["Mutation_Status", "Annotation_Status"])
    samples = " ".join(f"P-{number}" for number in range(30_000))
    path.write_text(f"#sequenced_samples: {samples}\n#isoform: mskcc\t\t\n{path.read_text()}")
    assert len(kept(path)) == 2
