"""The simulated files that the manual's commands run on."""

from pathlib import Path

from tumortracer_tools.example import CANCERS, write_cohort, write_example
from tumortracer_tools.output import Outputs


def write_example_folder(outdir: Path) -> list[str]:
    with Outputs() as outputs:
        folder = outputs.folder(outdir)
        tumour, cohort = write_example(folder), write_cohort(folder)
        drafts = {
            "tumour.vcf": tumour.calls,
            "tumour.seg": tumour.segments,
            "cohort.maf": cohort.calls,
            "cohort.seg": cohort.segments,
            "cohort.tpm.tsv": cohort.expression,
            "labels.tsv": cohort.labels,
        }
        for name, draft in drafts.items():
            draft.rename(folder / name)
        (folder / "files.csv").write_text(f"sample,path\n{tumour.sample},tumour.seg\n")
        (folder / "patients.csv").write_text(
            f"sample,sex,calls,segments\n{tumour.sample},female,tumour.vcf,tumour.seg\n"
        )
        sets = ([cancer.cancer_type, "simulated markers", *cancer.markers] for cancer in CANCERS)
        (folder / "markers.gmt").write_text("".join("\t".join(line) + "\n" for line in sets))
        return sorted(path.name for path in folder.iterdir())
