"""What rejects a VCF's call, what its fields add, and VCFs as people pass them on."""

import gzip

import pytest

from call_fixtures import call_frame, declared, gene, info, kept, values, write_vcf
from tumortracer_tools.errors import InputError
from tumortracer_tools.features.calls import call_to_features
from tumortracer_tools.features.calls.readers import read_calls
from tumortracer_tools.features.calls.readers.records import allele_fraction

CALL = [[1, "T", 7, 20]]
MUTECT2 = ["##source=Mutect2", "##source=FilterMutectCalls"]


def vcf_of(folder, lines, header=(), columns="t"):
    return write_vcf(folder / "x", [f"chr22 {line}" for line in lines], header, columns.split())


@pytest.mark.parametrize("header", [[], MUTECT2, ["##source=Pisces"]])
@pytest.mark.parametrize(
    ("marks", "counts"),
    [
        ("GermlineStatus=Somatic AD 13,7", True),
        ("GermlineStatus=Germline_DB AD 13,7", False),
        ("GermlineStatus=Germline_Proxi AD 13,7", False),
        ("GermlineStatus=Somatic_Putative_CH AD 13,7", False),
        ("AS_FilterStatus=SITE AD 13,7", True),
        ("AS_FilterStatus=SITE|weak_evidence AD 13,7", True),
        ("AS_FilterStatus=weak_evidence,base_qual AD 13,7", False),
        ("STATUS=LikelyLOH AD 13,7", False),
        ("SS=1 AD 13,7", False),
        ("GERMLINE AD 13,7", False),
        ("GERMLINE=1 AD 13,7", False),
        ("GERMLINE=0;SOMATIC AD 13,7", True),
        ("SOMATIC=false AD 13,7", False),
        ("SS=Germline AD 13,7", False),
        ("SS=2;VLS=1 AD 13,7", False),
        (". AD:GermlineStatus 13,7:Germline_DB", False),
        (". AD:FT 13,7:PASS", True),
        (". AD:FT 13,7:.", True),
        (". AD:FT 13,7:q10;SB", False),
    ],
)
def test_a_mark_rejects_a_call_whoever_made_it(header, marks, counts, tmp_path):
    assert kept(vcf_of(tmp_path, [f"1 . C T . PASS {marks}"], header)) == CALL * counts


@pytest.mark.parametrize(
    ("alts", "status", "depths"),
    [("T,A", "SITE|weak_evidence,base_qual", "11,7,2"), ("A,T", "strand_bias|SITE", "11,2,7")],
)
def test_one_allele_of_a_line_can_fail(alts, status, depths, tmp_path):
    line = f"1 . C {alts} . PASS AS_FilterStatus={status} GT:AD 0/1/2:{depths}"
    assert kept(vcf_of(tmp_path, [line], MUTECT2)) == CALL


@pytest.mark.parametrize(("mode", "counts"), [("-E", False), ("-G", True)])
def test_muses_last_tier_counts_only_in_a_genome(mode, counts, tmp_path):
    header = [f'##MuSE_sump="sump -I a-E.txt {mode} -O a.vcf"']
    path = vcf_of(tmp_path, ["1 . C T . Tier5 . AD 13,7 9,0"], header, "TUMOR NORMAL")
    assert kept(path) == CALL * counts


@pytest.mark.parametrize(
    ("columns", "cells"), [("p p_RNA", "13,7 5,5"), ("n p p1RNA", "9,0 13,7 5,0")]
)
def test_sages_appended_rna_is_not_the_tumour(columns, cells, tmp_path):
    path = vcf_of(tmp_path, [f"1 . C T . PASS . AD {cells}"], ["##sageVersion=4.0"], columns)
    assert (kept(path), read_calls(path).samples) == (CALL, ["p"])


@pytest.mark.parametrize(
    ("columns", "cells"), [("p relapse", "13,7 9,3"), ("a b", "13,7 9,0"), ("n p_RNA", "9,0 13,7")]
)
def test_a_column_in_the_usual_place_must_look_like_the_tumour(columns, cells, tmp_path):
    path = vcf_of(tmp_path, [f"1 . C T . PASS . AD {cells}"], ["##sageVersion=4.0"], columns)
    with pytest.raises(InputError, match="--tumor-column"):
        read_calls(path)


def test_lofreqs_two_files_are_one_tumour(tmp_path):
    halves = {"snvs": gene("NF2").snv(11), "indels": gene("NF2").deletion(30, 2)}
    paths = [
        write_vcf(
            tmp_path / f"T1_somatic_final.{part}.vcf",
            ["chr22 {} . {} {} . PASS DP4=6,7,3,4".format(*call)],
            ["##source=lofreq call"],
            (),
        )
        for part, call in halves.items()
    ]
    table = call_to_features(paths)
    assert (list(table.samples), info(table).accounting["records kept"]) == (["T1"], "2")


def test_a_gvcfs_reference_rows_are_no_records(tmp_path):
    lines = ["1 . C T,<NON_REF> . PASS . GT:AD 0/1:13,7,0"]
    lines += [f"2 . C {alt} . PASS . GT:AD 0/0:20" for alt in (".", "<NON_REF>", "<*>")]
    path = vcf_of(tmp_path, lines)
    assert (kept(path), len(read_calls(path).calls)) == (CALL, 1)


@pytest.mark.parametrize("cells", ["AF 0.35", "VF 0.35", "VAF 35", "FREQ 35%", "AF:DP 0.35:20"])
def test_a_fraction_without_counts(cells, tmp_path):
    calls = read_calls(vcf_of(tmp_path, [f"1 . C T . PASS AF=0.5 {cells}"])).calls
    assert allele_fraction(calls) == pytest.approx([0.35])


def listing(key, words):
    return f'##INFO=<ID={key},Number=.,Type=String,Description="{words}">'


VEP = listing("CSQ", "From VEP. Format: Allele|Consequence|AF|gnomADe_AF|gnomADe_ASJ_AF|MAX_AF")
FUNCOTATOR = listing("FUNCOTATION", "Funcotation fields are: Gencode_symbol|gnomAD_exome_AF")


@pytest.mark.parametrize(
    ("header", "alts", "field", "expected"),
    [
        ([VEP], "T", "CSQ=T|missense_variant|0.1|0.2|0.9|0.3", [0.3]),
        ([VEP], "T,G", "CSQ=G|x|0.1&0.2|||,T|x||||", [-1, 0.2]),
        ([VEP], "CA,CAA", "CSQ=A|x||0.1||,AA|x||0.2||", [0.1, 0.2]),
        ([FUNCOTATOR], "T,G", "FUNCOTATION=[NF2|],[NF2|0.2]", [-1, 0.2]),
        ([listing("POPAF", "negative log 10")], "T,G", "POPAF=1,6", [0.1, 1e-6]),
        ([listing("POPAF", "frequencies")], "T", "POPAF=0.1", [0.1]),
        ([], "T", "POP_AF=1.000e-03", [-1]),
        ([], "T", "dbNSFP_ExAC_AF=0.1;dbNSFP_1000Gp3_AF=0.2", [0.2]),
        ([], "T", "1000g2015aug_all=0.1;esp6500siv2_all=.", [0.1]),
        ([], "T", "gnomad41_genome_AF=0.1;gnomAD_AC=1;gnomAD_AN=1", [0.1]),
        ([], "T", "AF=0.5;MLEAF=0.5;HIAF=0.5;PURPLE_AF=0.5", [-1]),
    ],
)
def test_population_frequencies(header, alts, field, expected, tmp_path):
    calls = call_frame(vcf_of(tmp_path, [f"1 . C {alts} . PASS {field} GT ."], header))
    assert calls["population_frequency"].fillna(-1).tolist() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("header", "columns", "expected"),
    [
        ([], "NORMAL TUMOR", True),
        ([], "t", None),
        (MUTECT2, "t", False),
        ([*MUTECT2, "##normal_sample=n"], "t", True),
        ([*MUTECT2, "##tumor_sample=a", "##tumor_sample=b"], "a b", False),
        (["##source=Pisces 5"], "t", False),
        (["##source=freeBayes"], "t", False),
        (["##source=VarDict"], "t", False),
        (["##source=VarDict", declared("INFO", "SSF")], "t", True),
        (["##source=DeepSomatic"], "t", True),
        (["##source=DeepSomatic", '##FILTER=<ID=PON,Description="">'], "t", False),
        (["##GATKCommandLine=<ID=MuTect,tumor_sample_name=t >"], "none t", False),
    ],
)
def test_whether_a_normal_was_used(header, columns, expected, tmp_path):
    assert read_calls(vcf_of(tmp_path, [], header, columns)).has_normal is expected


def from_a_spreadsheet(data):
    rows = (line.split(b"\t") for line in data.splitlines())
    quoted = ([b'"%s"' % cell if b"," in cell else cell for cell in row] for row in rows)
    return b"".join(b"\t".join(row + [b""] * (12 - len(row))) + b"\r\n" for row in quoted)


PASSED_ON = {
    "byte-order mark": lambda data: b"\xef\xbb\xbf" + data,
    "blank lines": lambda data: data.replace(b"\n", b"\n\n") + b" \n",
    "no first line": lambda data: data.partition(b"\n")[2],
    "a log line first": lambda data: b"nohup: ignoring input\n" + data,
    "a stray byte": lambda data: data.replace(b"\n", b"\n##note=caf\xe9\n", 1),
    "spreadsheet": from_a_spreadsheet,
}


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("way", PASSED_ON)
def test_a_vcf_as_people_pass_it_on(way, pack, tmp_path):
    clean = write_vcf(tmp_path / "a", [gene("NF2").snv(11), gene("NF2").deletion(30, 2)])
    (tmp_path / "b").write_bytes(pack(PASSED_ON[way](clean.read_bytes())))
    assert values(call_to_features([tmp_path / "b"])) == values(call_to_features([clean]))


def test_a_vcf_without_meta_lines(tmp_path):
    path = vcf_of(tmp_path, ["1 . C T . . . AD:DP .,7:20", "2 . C T . . SS=1 AD 9,9"])
    path.write_text("#CHROM" + path.read_text().partition("#CHROM")[2])
    assert kept(path) == CALL
    path.write_text(path.read_text().replace("SS=1", "TLOD=3").replace(".\tAD:", "TLOD=9\tAD:"))
    with pytest.raises(InputError, match="never filtered"):
        read_calls(path)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("chr22 1.54E+08 . C T . PASS . GT 0/0 0/1", "line 4: .*spreadsheet has rounded it"),
        ("chr22 9999999999 . C T . PASS . GT 0/0 0/1", "line 4: .*not a position"),
        ("chr22 5 . C T . PASS . GT 0/0", "line 4 has 10 of 11 columns"),
        ("##fileformat=VCFv4.2", "second header"),
    ],
)
def test_a_bad_line_is_named(line, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        read_calls(write_vcf(tmp_path / "x", [line]))


def test_sentieon_names_its_columns_in_its_command_line(tmp_path):
    header = ['##SentieonCommandLine.TNscope=<CommandLine="--tumor_sample b --normal_sample a">']
    path = vcf_of(tmp_path, ["1 . C T . PASS . AD 9,0 13,7"], header, "a b")
    assert (kept(path), read_calls(path).normal_column) == (CALL, "a")


def test_a_sample_cut_from_a_merged_vcf_has_only_its_own_calls(tmp_path):
    others = ["2 . C T . PASS . GT:AD ./.:.", "3 . C T . PASS . GT:AD ."]
    assert kept(vcf_of(tmp_path, ["1 . C T . PASS . GT:AD 0/1:13,7", *others], MUTECT2)) == CALL
    assert len(kept(vcf_of(tmp_path, others))) == 2


def test_varscans_genotypes_decide_where_it_gives_no_status(tmp_path):
    lines = [
        f"{n} . C T . PASS ADP=20 GT:RD:AD {normal} 0/1:13:7"
        for n, normal in enumerate(["0/0:20:0", "0/1:10:10"], start=1)
    ]
    path = vcf_of(tmp_path, lines, ["##source=VarScan2"], "Sample1 Sample2")
    assert kept(path, "Sample2") == CALL


def test_an_indel_that_vardict_does_not_consider_somatic_is_out(tmp_path):
    lines = [
        "1 . C T . PASS STATUS=LikelySomatic;P0.01Likely AD 13,7 30,1",
        "2 . CAAA C . PASS STATUS=LikelySomatic;InDelLikely AD 13,7 30,1",
    ]
    assert kept(vcf_of(tmp_path, lines, ["##source=VarDict_v1.8.2"], "t t-match")) == CALL


def test_lofreq_is_known_under_the_path_that_started_it(tmp_path):
    path = vcf_of(tmp_path, ["1 . C T . PASS DP4=6,7,3,4"], ["##source=/opt/bin/lofreq call"], "")
    assert (read_calls(path).caller, kept(path)) == ("LoFreq", CALL)


SITE = "chr22 5 . C T . PASS"
DECLARED = [
    '##FORMAT=<ID=AD,Number=R,Type=Integer,Description="">',
    '##INFO=<ID=SOMATIC,Number=0,Type=Flag,Description="">',
]


def without_last_newline(path, record):
    columns = ["TUMOR"] * (record.count(" ") > 7)
    path.write_text(write_vcf(path, [record], DECLARED, columns).read_text()[:-1])
    return path


@pytest.mark.parametrize(
    "rest", [". GT:AD 0/1:30,10", ". GT 0/1", ". GT:AD ./.", ". GT:AD 0/1:.", ".", "DP=9;SOMATIC"]
)
def test_a_whole_last_record_needs_no_newline(tmp_path, rest):
    assert len(read_calls(without_last_newline(tmp_path / "a", f"{SITE} {rest}")).calls) == 1


@pytest.mark.parametrize(
    "rest",
    [
        *(f". GT:AD {cell}" for cell in ("0/1:30,", "0/1:30", "0/1:", "0/1", "")),
        *(". GT 0/", ". GT 0", "DP=9;SOMA", "DP=9;", "DP=", ""),
    ],
)
def test_a_cut_last_record_is_refused(tmp_path, rest):
    with pytest.raises(InputError, match="truncated"):
        read_calls(without_last_newline(tmp_path / "a", f"{SITE} {rest}"))
