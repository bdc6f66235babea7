import gzip
import json
import re

import pytest

from nextflow import callers
from nextflow.pipeline import command_line, nextflow

pytestmark = pytest.mark.nextflow


def test_each_tumours_right_files_are_found(cli, tmp_path):
    def place(caller, tumour, name):
        path = tmp_path / "sarek/variant_calling" / caller / tumour / name.format(tumour)
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    # Taking any of these would fail the run.
    for decoy in (
        ("mutect2", "A_vs_N", "{}.mutect2.vcf.gz"),
        ("mutect2", "A_vs_N", "{}.mutect2.filtered.vcf.gz.tbi"),
        ("strelka", "A_vs_N", "{}.strelka.somatic_snvs.vcf.gz"),
        ("strelka", "A_vs_N", "{}.strelka.somatic_indels.vcf.gz"),
        ("cnvkit", "A_vs_N", "A.cns"),
        ("manta", "A_vs_N", "{}.manta.diploid_sv.vcf.gz"),
        ("manta", "C", "{}.manta.tumor_sv.vcf.gz"),
        ("mutect2", "B_vs_N", "{}.mutect2.vcf.gz"),
        ("ascat", "B_vs_N", "{}.segments.txt"),
        ("cnvkit", "B_vs_N", "B.bintest.cns"),
        ("cnvkit", "B_vs_N", "B.call.cns"),
        ("strelka", "N", "{}.strelka.variants.vcf.gz"),
        ("cnvkit", "N", "N.cns"),
        ("cnvkit", "N", "N.germline.call.cns"),
        ("freebayes", "D_vs_N", "{}.freebayes.vcf.gz"),
        ("controlfreec", "D_vs_N", "{}.tumor.mpileup.gz_normal_CNVs"),
    ):
        place(*decoy).write_text("not to be read")
    for tumour, purity in {"A_vs_N": 0.6, "B_vs_N": 0}.items():
        fit = place("ascat", tumour, "{}.purityploidy.txt")
        fit.write_text(f"AberrantCellFraction\tPloidy\n{purity}\t2\n")
    (tmp_path / "sarek/csv").mkdir()
    (tmp_path / "sarek/csv/recalibrated.csv").write_text(
        "patient,sex,status,sample,cram,crai\np,XY,1,A,a,a\np,XY,0,N,n,n\nq,XX,1,C,c,c\nr,NA,1,B,b,b\n"
    )
    filtered, strelka = "{}.mutect2.filtered.vcf.gz", "{{}}.strelka.somatic_{}.vcf.gz"
    snvs = callers.strelka(place("strelka", "B_vs_N", strelka.format("snvs")), callers.SNVS[::2])
    indels = place("strelka", "B_vs_N", strelka.format("indels"))
    tumours = {
        "A_vs_N": [
            *("--calls", callers.mutect2(place("mutect2", "A_vs_N", filtered))),
            *("--segments", callers.ascat(place("ascat", "A_vs_N", "{}.segments.txt"))),
            *("--fusions", callers.manta(place("manta", "A_vs_N", "{}.manta.somatic_sv.vcf.gz"))),
            *("--sex", "male"),
        ],
        "B_vs_N": [
            *("--calls", snvs, "--calls", callers.strelka(indels, [callers.APC_FRAMESHIFT])),
            *("--segments", callers.cnvkit(place("cnvkit", "B_vs_N", "B.cns"))),
        ],
        "C": [
            *("--calls", callers.mutect2(place("mutect2", "C", filtered), callers.SNVS[1::2])),
            *("--segments", callers.cnvkit(place("cnvkit", "C", "C.cns"), "melanoma.seg")),
            *("--sex", "female"),
        ],
    }

    run = nextflow(tmp_path, "--sarek_results", "sarek", "--build", "GRCh38")

    assert run.predictions == command_line(cli, tmp_path, tumours)
    assert "fusion:ERG::TMPRSS2" in (tmp_path / "command-line-0/fusions.features.tsv").read_text()
    assert "1 with fusions" in run.log
    assert "ASCAT found no fit for B_vs_N" in run.log
    assert "D_vs_N has no somatic calls of" in run.log
    assert "only results of controlfreec, freebayes; it is left out" in run.log
    assert "no sex for B_vs_N." in run.log
    assert "WARN: N " not in run.log


def joint_mutect2(path, normal, tumours):
    """`tumours` maps each column to its calls."""
    header = gzip.decompress(callers.mutect2(path, []).read_bytes()).decode().splitlines()
    lines = [line for line in header[:-1] if "_sample=" not in line]
    lines += [f"##normal_sample={normal}", *(f"##tumor_sample={name}" for name in tumours)]
    lines.append("\t".join([*header[-1].split("\t")[:9], normal, *tumours]))
    for call in callers.SNVS:
        chrom, pos, ref, alt = call
        reads = ["0/1:70,30" if call in own else "0/1:100,0" for own in tumours.values()]
        cells = [chrom, pos, ".", ref, alt, ".", "PASS", ".", "GT:AD", "0/0:60,0", *reads]
        lines.append("\t".join(cells))
    path.write_bytes(gzip.compress("\n".join([*lines, ""]).encode()))
    return path


def test_every_tumour_is_used_or_named(cli, tmp_path):
    def place(caller, name, ending):
        return tmp_path / "sarek/variant_calling" / caller / name / f"{name}.{ending}"

    filtered = "mutect2.filtered.vcf.gz"
    two = {"P_A": callers.SNVS[::2], "P_B": callers.SNVS[1::2]}
    two = joint_mutect2(place("mutect2", "P", filtered), "P_N", two)
    one = joint_mutect2(place("mutect2", "Q", filtered), "blood", {"biopsy": callers.SNVS})
    tnscope = joint_mutect2(
        place("sentieon_tnscope", "S_vs_O", "tnscope.vcf.gz"), "V_O", {"V_S": callers.SNVS}
    )
    lines = gzip.decompress(tnscope.read_bytes()).splitlines(keepends=True)
    tnscope.write_bytes(
        gzip.compress(b"".join(x for x in lines if not re.match(rb"##(source|\w+_sample)", x)))
    )
    callers.mutect2(place("mutect2", "U", "mutect2.vcf.gz"))
    # Begun at variant calling, sarek writes no sex to csv/.
    sheet = tmp_path / "input.csv"
    rows = [
        "patient,sex,status,sample",
        "P,XX,0,N",
        "P,XX,1,A",
        "P,XX,1,B",
        "R,XY,1,Lost",
        "V,NA,1,S",
    ]
    sheet.write_text("\n".join(rows) + "\n")
    (tmp_path / "sarek/pipeline_info").mkdir()
    (tmp_path / "sarek/pipeline_info/params_1.json").write_text(json.dumps({"input": str(sheet)}))
    tumours = {
        "A_vs_N": [
            *("--calls", two, "--tumor-column", "P_A", "--sex", "female"),
            *("--segments", callers.ascat(place("ascat", "A_vs_N", "segments.txt"))),
        ],
        "B_vs_N": ["--calls", two, "--tumor-column", "P_B", "--sex", "female"],
        "C_vs_M": [
            *("--calls", one),
            *("--segments", callers.cnvkit(place("cnvkit", "C_vs_M", "cns"))),
        ],
        "S_vs_O": ["--calls", tnscope, "--tumor-column", "V_S"],
    }

    run = nextflow(tmp_path, "--sarek_results", "sarek", "--build", "GRCh38")

    assert run.predictions == command_line(cli, tmp_path, tumours)
    assert "U has only Mutect2 calls that were never filtered; it is left out" in run.log
    assert "Lost is a tumour in sarek's sheets, but has no results" in run.log
    assert "calls of patient Q are taken to be C_vs_M's" in run.log
    assert "no sex for C_vs_M, S_vs_O." in run.log
