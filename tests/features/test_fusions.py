import pytest

from call_fixtures import info, values, write_rows, write_vcf
from tumortracer_tools.errors import InputError
from tumortracer_tools.features.fusions import fusions_to_features
from tumortracer_tools.features.options import FeatureOptions
from tumortracer_tools.features.table_file import read_table, write_table

PORTAL = (
    "Sample_Id|Site1_Hugo_Symbol|Site1_Chromosome|Site1_Position|Site2_Hugo_Symbol"
    "|Site2_Chromosome|Site2_Position|Event_Info|SV_Status|NCBI_Build"
)
ARRIBA = "#gene1|gene2|type|split_reads1|confidence|filters"
STAR = "#FusionName|JunctionReadCount|LeftGene|LeftBreakpoint|RightGene|RightBreakpoint"
STAR_ROW = "EML4--ALK|9|EML4^ENSG00000143924.19|chr2:1:+|ALK^ENSG00000171094.18|chr2:2:-"
EML4_ALK = {"fusion:ALK::EML4": "EML4::ALK", "rearranged:ALK": "", "rearranged:EML4": ""}
MANTA = [
    "##source=GenerateSVCandidates 1.6.0",
    '##INFO=<ID=SVTYPE,Number=1,Type=String,Description="">',
]
SOMATIC = '##INFO=<ID=SOMATIC,Number=0,Type=Flag,Description="">'
TMPRSS2_ERG = "21 39919820 . A <DEL> . PASS END=42871462;SVTYPE=DEL"


@pytest.fixture
def write(tmp_path):
    return lambda name, *lines: write_rows(tmp_path / name, [line.split("|") for line in lines])


def convert(*paths, **options):
    return fusions_to_features(paths, FeatureOptions(**options))


def notes(table, prefix=""):
    pairs = zip(table.rows["feature"], table.rows["note"], strict=True)
    return {feature: note for feature, note in pairs if feature.startswith(prefix)}


def dropped(table):
    facts = info(table).accounting
    counts = {k.removeprefix("dropped, "): int(n) for k, n in facts.items() if "dropped" in k}
    assert int(facts["records read"]) == int(facts["records kept"]) + sum(counts.values())
    return counts


@pytest.fixture
def cohort(write):
    return write(
        "data_sv.txt",
        PORTAL,
        "a|ALK|2|29447945.0|EML4|2|42524141.0|Protein Fusion: in frame {EML4:ALK}|SOMATIC|GRCh37",
        "b|EGFR|7|55119201|EGFR|7|55222768|Deletion of 6 exons|SOMATIC|GRCh37",
    )


def test_cbioportal(cohort, tmp_path):
    write_table(convert(cohort), tmp_path / "out.tsv")
    table = read_table(tmp_path / "out.tsv")
    assert table.kind == "fusions"
    assert notes(table.select(["a"])) == EML4_ALK
    assert values(table, "b") == {"intragenic:EGFR": 1, "rearranged:EGFR": 1}


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("MLL|||AFF1|||MLL-AFF1 fusion", "fusion:AFF1::KMT2A rearranged:AFF1 rearranged:KMT2A"),
        ("NF1|17|29546080|NF1|2|63115460|", "rearranged:NF1"),
        ("NF1|17|29546080|NA|NA|NA|", "rearranged:NF1"),
        ("CDKN2Ap16INK4A|9|21971053|LOC0|9|1000|", "rearranged:CDKN2A"),
    ],
)
def test_cbioportals_ways_to_name_a_site(cells, expected, write):
    table = convert(write("x", PORTAL, f"a|{cells}|SOMATIC|GRCh37"))
    assert notes(table) == dict.fromkeys(expected.split(), "")


def test_a_germline_variant_never_counts(write):
    table = convert(write("x", PORTAL, "a|BRCA2|||BRCA2||||GERMLINE|"))
    assert (notes(table), dropped(table)) == ({}, {"germline": 1})


def test_none_found_is_not_the_same_as_not_measured(cohort, write):
    assert list(convert(cohort).samples) == ["a", "b"]
    table = convert(cohort, samples=write("s", "sample|assay", "a|", "b|", "c|TSO500"))
    assert values(table, "c") == {}
    assert table.samples["c"].accounting["rearrangements"] == "none found"
    assert table.samples["c"].assay.name == "TSO500"
    assert list(convert(write("S1.fusions.tsv", ARRIBA)).samples) == ["S1"]
    # A sample whose own file was not given was not measured.
    table = convert(write("S1.tsv", STAR, STAR_ROW), samples=write("s", "sample", "S1", "S2"))
    assert list(table.samples) == ["S1"]


def test_choosing_one_sample(cohort, write):
    assert notes(convert(cohort, sample="a")) == EML4_ALK
    assert notes(convert(cohort, sample="c", samples=write("s", "sample", "a", "c"))) == {}
    with pytest.raises(InputError, match="none is 'c'"):
        convert(cohort, sample="c")
    with pytest.raises(InputError, match="lists no sample of the fusions"):
        convert(cohort, samples=write("s", "sample", *(f"P{n}" for n in range(60))))


def test_a_file_sheet_gives_nobody_anothers_fusion(write):
    write("cohort.tsv", "sample|gene1|gene2", "a|TMPRSS2|ERG")
    write("star.tsv", STAR, STAR_ROW)
    sheet = write("s", "sample|path", "a|cohort.tsv", "b|cohort.tsv", "b|star.tsv")
    table = convert(files=sheet)
    assert values(table, "a", "fusion") == {"fusion:ERG::TMPRSS2": 1}
    assert notes(table.select(["b"])) == EML4_ALK


def test_two_callers_are_merged_only_when_asked(write):
    paths = write("S1.star.tsv", STAR, STAR_ROW), write("S1_arriba.tsv", ARRIBA)
    with pytest.raises(InputError, match="'S1' has fusions in both"):
        convert(*paths)
    table = convert(*paths, sample="T")
    assert notes(table) == EML4_ALK
    assert info(table).accounting["caller"] == "Arriba, STAR-Fusion"


def test_arriba(write):
    rows = [
        "EML4|ALK|inversion|9|high|duplicates(30),mismatches(1)",
        "RET|KIF5B|inversion/5'-5'|9|medium|.",
        "TP53|MYC(9535),PVT1(234)|translocation|9|high|.",
        "BCR|ABL1|translocation|1|low|.",
        "ETV6|NTRK3|translocation|0|low|duplicates(1),min_support",
    ]
    table = convert(write("x", ARRIBA, *rows))
    assert notes(table, "fusion") == {"fusion:ALK::EML4": "EML4::ALK", "fusion:KIF5B::RET": ""}
    assert "rearranged:TP53" in notes(table)
    assert info(table).accounting["kept, with one known gene"] == "1"
    assert "rearranged:MYC" not in notes(table)
    assert dropped(table) == {"low confidence": 1, "rejected by the caller": 1}
    with pytest.raises(InputError, match="Arriba discarded"):
        convert(write("x", ARRIBA, *rows[3:]))


def test_tso500_all_fusions(tmp_path):
    (path := tmp_path / "S1_AllFusions.csv").write_text(
        "# Gene A = The gene, or genes.\n"
        "Caller,Gene A,Gene B,Filter,KeepFusion,Fusion Directionality Known\n"
        "DRAGEN,CD74,GOPC;ROS1,PASS;LOW_ALT_TO_REF,True,True\n"
        "DRAGEN,SEPT14,EGFR,PASS,True,False\n"
        "SpliceGirl,KMT2A,TMEM25,N/A,False,True\n"
    )
    table = convert(path)
    assert list(table.samples) == ["S1"]
    assert notes(table, "fusion") == {
        "fusion:CD74::ROS1": "CD74::ROS1",
        "fusion:EGFR::SEPTIN14": "",
    }
    assert dropped(table) == {"rejected by the caller": 1}


def test_tso500_combined_output(write):
    def combined(rna, fusions, splices):
        details = ["[Analysis Details]||", "Pair ID|P1|", f"RNA Sample ID|{rna}|", "||"]
        sections = ["[Splice Variants]||", "Gene|Affected Exon|", *splices, "||", "[Fusions]||"]
        sections += ["Gene Pair|Breakpoint 1|", *fusions, "||", "[Small Variants]||", "Gene||"]
        return convert(write("x", *details, *sections, "KRAS||"))

    table = combined("R1", ["NKX2-1-RET|chr14:1|", "PPARG/PAX8|chr3:1|"], ["MET|14|"])
    assert list(table.samples) == ["P1"]
    assert notes(table, "fusion") == {"fusion:NKX2-1::RET": "NKX2-1::RET", "fusion:PAX8::PPARG": ""}
    assert notes(table, "intragenic") == {"intragenic:MET": ""}
    assert notes(combined("R1", ["NA||"], ["NA||"])) == {}
    with pytest.raises(InputError, match="without RNA"):
        combined("NA", ["NA||"], ["NA||"])


def test_manta(tmp_path):
    lines = [
        TMPRSS2_ERG,  # ERG's breakpoint lies before its chosen transcript
        "2 29447649 . C C]2:42524141] . PASS SVTYPE=BND",
        "2 42524141 . C C]2:29447649] . PASS SVTYPE=BND",
        "7 55119201 . A <DEL> . PASS END=55222768;SVTYPE=DEL",
        "7 55119201 . A <DEL> . PASS END=55120000;SVTYPE=DEL",
        "9 133681712 . C ]22:23632358]C . MinSomaticScore SVTYPE=BND",
        "1 1000 . C C[chrUn_gl000220:5[ . PASS SVTYPE=BND",
    ]
    lines = [f"{line};SOMATIC PR 30,0 30,9" for line in lines]
    path = write_vcf(tmp_path / "x", lines, [*MANTA, SOMATIC], ("N1", "T1"), "GRCh37")
    table = convert(path)
    assert list(table.samples) == ["T1"]
    assert notes(table, "fusion") == {
        "fusion:ALK::EML4": "EML4::ALK",
        "fusion:ERG::TMPRSS2": "TMPRSS2::ERG",
    }
    assert notes(table, "intragenic") == {"intragenic:EGFR": ""}
    assert dropped(table) == {
        "no breakpoint in a known gene": 1,
        "rejected by the caller": 1,
        "within an intron or an untranslated end": 1,
    }
    with pytest.raises(InputError, match="those of GRCh37, not GRCh38"):
        convert(path, build="GRCh38")


def test_genotypes_decide_where_nothing_is_marked_somatic(tmp_path):
    lines = [f"{TMPRSS2_ERG} GT {genotypes}" for genotypes in ("0/1 0/1", "0/0 0/0")]
    lines.append("22 23632358 . C <TRA> . PASS SVTYPE=TRA;CHR2=9;END=133681712 GT 0/0 0/1")
    path = write_vcf(tmp_path / "x", lines, build=None)
    table = convert(path, build="GRCh37")
    assert notes(table, "fusion") == {"fusion:ABL1::BCR": ""}
    assert dropped(table) == {"germline": 1, "not in the tumour": 1}
    with pytest.raises(InputError, match="give --build"):
        convert(path)


@pytest.mark.parametrize(
    ("header", "line", "cause"),
    [
        ([*MANTA, "##FORMAT=<ID=GQ,Number=1>"], TMPRSS2_ERG, "germline variants"),
        ([*MANTA, "##INFO=<ID=BND_PAIR_COUNT,Number=1>"], TMPRSS2_ERG, "never scored"),
        ([], "12 25398284 . C T . PASS .", "no structural variant"),
        ([], "7 55086725 . N <DUP> . PASS SVTYPE=CNV;END=55275031", "no structural variant"),
    ],
)
def test_a_vcf_of_something_else_is_refused(header, line, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        convert(write_vcf(tmp_path / "x", [line], header, (), "GRCh37"))


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([], "is empty"),
        (["chrom|start|end", "1|2|3"], "no known format"),
        (["sample|gene1|gene2", "|EML4|ALK"], "line 2 names no sample"),
        (["gene1|gene2", *["apples|pears"] * 3], "names no human gene"),
    ],
)
def test_a_table_of_something_else_is_refused(lines, cause, write):
    with pytest.raises(InputError, match=cause):
        convert(write("x", *lines))


@pytest.mark.parametrize(
    ("header", "row", "order"),
    [
        ("#FusionGene|Score|ReadNames", "TMPRSS2--ERG|0.9|r1;r2", True),
        (
            "Gene_1_symbol(5end_fusion_partner)|Gene_2_symbol(3end_fusion_partner)",
            "TMPRSS2|ERG",
            True,
        ),
        ("name|reported|geneStart|geneEnd", "TMPRSS2_ERG|true|TMPRSS2|ERG", True),
        ("3' Gene|5' Gene", "ERG|TMPRSS2", True),
        ("five_prime_partner|three_prime_partner", "TMPRSS2|ERG", True),
        ("X.gene1|gene2|split_reads1|confidence|filters", "TMPRSS2|ERG|9|high|.", True),
        ("#gene1|gene2|split_reads1", "TMPRSS2|LINC01423(61000),ERG(4000)|9", True),
        (
            "#gene1|gene2|breakpoint2|split_reads1",
            "TMPRSS2|ERG(4000),LINC00114(90)|21:39874000|9",
            True,
        ),
        ("gene1|gene2|fusion", "ERG|TMPRSS2|TMPRSS2::ERG", True),
        ("fusion", "TMPRSS2::ERG", True),
        ("fusion", "ERG-TMPRSS2", False),
        ("Fusion name", "TMPRSS2(1) - ERG(4)", False),
        ("Gene pair", "ERG/TMPRSS2 fusion", False),
        ("Gene A|Gene B", "ERG|TMPRSS2", False),
        ("Site1_Entrez_Gene_Id|Site2_Entrez_Gene_Id|SV_Status", "7113|2078.0|SOMATIC", False),
        ("Site2_Hugo_Symbol|Event_Info", "ERG|ERG-TMPRSS2 fusion - Archer", False),
        ("Site1_Hugo_Symbol|Event_Info", "ERG|Protein Fusion: in frame {TMPRSS2:ERG}", True),
        ("Hugo_Symbol|Fusion|Frame", "ERG|TMPRSS2-ERG fusion|in frame", False),
    ],
)
def test_any_table_of_pairs_is_read_and_ordered_only_if_it_says(header, row, order, write):
    assert notes(convert(write("x", header, row))) == {
        "fusion:ERG::TMPRSS2": "TMPRSS2::ERG" * order,
        "rearranged:ERG": "",
        "rearranged:TMPRSS2": "",
    }


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("EGFR-intragenic", "intragenic:EGFR rearranged:EGFR"),
        ("ERG-intergenic Fusion", "rearranged:ERG"),
        ("ALK rearrangement", "rearranged:ALK"),
        ("NKX2-1", "rearranged:NKX2-1"),
        ("RP11-999Z9.9--ALK", "rearranged:ALK"),
        ("RP11-999Z9.9-ALK", "rearranged:ALK"),
        ("none detected", ""),
    ],
)
def test_a_cell_that_names_one_gene(cell, expected, write):
    assert list(notes(convert(write("x", "fusion", cell)))) == expected.split()


@pytest.mark.parametrize("cell", ["EML4-ALK not detected", "ALK-negative", "no EML4::ALK"])
def test_a_cell_that_is_not_wholly_understood_is_refused(cell, write):
    with pytest.raises(InputError, match=f"line 2 has '{cell}'"):
        convert(write("x", "fusion", cell))


@pytest.mark.parametrize(
    ("column", "kept", "out"),
    [
        ("reported", "true", "false"),
        ("Result", "Positive", "Not detected"),
        ("Fusion_Status", "SOMATIC", "GERMLINE"),
        ("classification", "HighConfidence", "LowConfidence"),
    ],
)
def test_a_tables_own_verdict_holds(column, kept, out, write):
    table = convert(write("x", f"fusion|{column}", f"EML4::ALK|{kept}", f"BCR::ABL1|{out}"))
    assert notes(table) == EML4_ALK


@pytest.mark.parametrize("column", ["sample", "Patient ID", "case", "Tumor_Sample_Barcode"])
def test_patients_are_kept_apart(column, write):
    table = convert(write("x", f"{column}|fusion", "a|EML4::ALK", "b|BCR::ABL1"))
    assert notes(table.select(["a"])) == EML4_ALK


BREAKEND = "21 39870000 . N N[21:42870000[ . PASS"
FUSED = {"fusion:ERG::TMPRSS2": "TMPRSS2::ERG"}


@pytest.fixture
def sv(tmp_path):
    def run(*lines, header=(), columns=(), **options):
        return convert(write_vcf(tmp_path / "x", lines, header, columns, "GRCh37"), **options)

    return run


@pytest.mark.parametrize(
    ("keys", "germline", "clean", "tumor"),
    [
        ("GT:REF:VF", ".:20:22", ".:40:1", ".:30:31"),
        ("PR:SR", "20,9:20,7", "30,0:30,0", "20,9:20,7"),
        ("DV:RV", "0:8", "0:0", "9:9"),
        ("GT:SU", "./.:12", "./.:2", "./.:90"),
    ],
)
def test_reads_in_the_normal_make_an_event_germline(sv, keys, germline, clean, tumor):
    def read(normal, tumor):
        return sv(f"{BREAKEND} SVTYPE=BND {keys} {normal} {tumor}", columns=("normal", "tumor"))

    assert (notes(read(germline, tumor)), dropped(read(germline, tumor))) == ({}, {"germline": 1})
    assert notes(read(clean, tumor), "fusion") == FUSED


def test_the_tumour_is_found_as_for_small_variants(sv):
    def read(header, counts="0 31", **options):
        return sv(f"{BREAKEND} . VF {counts}", header=header, columns=("R", "T"), **options)

    table = read(["##purpleVersion=4.0"])
    assert (list(table.samples), notes(table, "fusion")) == (["T"], FUSED)
    assert list(read(["##tumor_sample=R"], "31 0").samples) == ["R"]
    assert dropped(read([], "22 31", tumor_column="T")) == {"germline": 1}
    assert dropped(read([], "9 0", tumor_column="T")) == {"germline": 1}
    assert dropped(read([], "0 0", tumor_column="T")) == {"not in the tumour": 1}
    for header, counts in (([], "0 31"), ([SOMATIC, *MANTA[1:]], "22 31")):
        with pytest.raises(InputError, match="which column is the tumour"):
            read(header, counts)
    with pytest.raises(InputError, match="which column is the tumour"):
        read(["##purpleVersion=4.0"], "31 0")


@pytest.mark.parametrize(
    ("line", "pairs"),
    [
        (f"{BREAKEND} MATEID=b", FUSED),
        ("21 39870000 . N <DEL> . PASS SVLEN=3000000;SVCLAIM=DJ", FUSED),
        (
            "21 39870000 . N <DUP>,<DEL> . PASS SVLEN=9000000,3000000;SVCLAIM=D,J;END=48870000",
            FUSED,
        ),
        (
            "2 29447000 . N N]2:42525000],N[21:42870000[ . PASS SVTYPE=BND",
            {"fusion:ALK::EML4": "EML4::ALK", "fusion:ALK::TMPRSS2": "TMPRSS2::ALK"},
        ),
        ("2 29447000 . N <CTX> . PASS SVTYPE=CTX;CHR2=5;END=170818900", {"fusion:ALK::NPM1": ""}),
        (f"{BREAKEND} SVTYPE=Fusion;READ_COUNT=900", {"fusion:ERG::TMPRSS2": ""}),
    ],
)
def test_every_way_to_write_a_junction(sv, line, pairs):
    assert notes(sv(line, header=["##INFO=<ID=MATEID,Number=A,Type=String>"]), "fusion") == pairs


@pytest.mark.parametrize("alt", [".ACGTN", "NACGT.", "N[<ctg1>:1[", ".[2:0["])
def test_a_breakend_without_a_placed_mate_rearranges_its_gene(sv, alt):
    assert list(notes(sv(f"2 29447000 . N {alt} . PASS ."))) == ["rearranged:ALK"]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("21 39870000 . N <DEL> . PASS SVLEN=3000000;SVCLAIM=D", "from depth alone"),
        (f"{BREAKEND} SVTYPE=ExprControl", "control or expression assay"),
        (f"{BREAKEND} SVTYPE=5p3pAssays", "control or expression assay"),
        (f"{BREAKEND} SVTYPE=Fusion;READ_COUNT=0", "rejected by the caller"),
        (f"{BREAKEND[:-4]}. SVTYPE=RNAExonVariant", "rejected by the caller"),
    ],
)
def test_a_record_that_shows_no_junction_is_no_rearrangement(sv, line, reason):
    assert (notes(sv(line)), dropped(sv(line))) == ({}, {reason: 1})


def test_a_whole_last_record_needs_no_newline(tmp_path):
    path = write_vcf(tmp_path / "x", [f"{BREAKEND} SVTYPE=BND GT 0/0 0/1"], build="GRCh37")
    path.write_text(path.read_text().rstrip())
    assert notes(convert(path), "fusion") == FUSED
