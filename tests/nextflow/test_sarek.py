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
    assert "ASCAT found no fit for B_vs_N" in run.log
    assert "D_vs_N has no filtered Mutect2, Strelka or MuSE calls; it is left out" in run.log
