"""Small pipelines to which the docs' lines are added, word for word."""

import subprocess

from nextflow import callers
from nextflow.pipeline import ROOT, code_blocks, command_line, nextflow, read_predictions

NF_CORE_PAGE = "nextflow-nf-core.md"


def _process(name, outputs):
    """A process that hands on ready-made files, as a caller would its own."""
    emits = "\n".join(f"    tuple val(key), path('{f}'), emit: {e}" for e, f in outputs.items())
    copies = "; ".join(f"cp ${{projectDir}}/{file} ." for file in outputs.values())
    return f'process {name} {{\ninput:\nval key\noutput:\n{emits}\nscript:\n"{copies}"\n}}\n'


def _build(folder, page, processes, start):
    """Follow the instructions in `folder`/pipeline, beside a checkout of this project."""
    (folder / "tumortracer-tools").symlink_to(ROOT)
    host = folder / "pipeline"
    subprocess.run(["bash", "-euc", code_blocks(NF_CORE_PAGE, "sh")[0]], cwd=host, check=True)
    (host / "nextflow.config").write_text(code_blocks(NF_CORE_PAGE, "groovy")[-1])
    include, lines = code_blocks(page, "groovy")[:2]
    script = host / ("workflows/host.nf" if page == NF_CORE_PAGE else "main.nf")
    script.parent.mkdir(exist_ok=True)
    definitions = "".join(_process(name, outputs) for name, outputs in processes.items())
    script.write_text(f"{include}{definitions}workflow HOST {{\n{start}\n{lines}}}\n")
    with (host / "main.nf").open("a") as main:
        main.write("include { HOST } from './workflows/host'\n" if page == NF_CORE_PAGE else "")
        main.write("workflow { HOST() }\n")
    return host


# Each returns the pipeline's folder, and its tumour as options of `tumortracer run`.
def nf_core(folder):
    calls = callers.mutect2(folder / "pipeline/t.vcf.gz")
    segments = callers.ascat(folder / "pipeline/t.segments.txt")
    processes = {
        "GATK4_FILTERMUTECTCALLS": {"vcf": calls.name},
        "ASCAT": {"segments": segments.name},
    }
    start = """
        ch_pairs = channel.of([id: 'tumour', patient: 'p', sex: 'XX'])
        GATK4_FILTERMUTECTCALLS(ch_pairs.map { meta -> meta + [variantcaller: 'mutect2'] })
        ASCAT(ch_pairs)
        ch_fasta = channel.value([[id: 'genome'], file(params.fasta)])
        ch_fai = channel.value([[id: 'index'], file(params.fasta + '.fai')])
        ch_multiqc_files = channel.empty()
    """
    host = _build(folder, NF_CORE_PAGE, processes, start)
    return host, ["--calls", calls, "--segments", segments, "--sex", "female"]


def mutect(folder):
    calls = callers.mutect(folder / "pipeline/t.call_stats.txt")
    processes = {"MUTECT": {"calls": calls.name}}
    host = _build(folder, "nextflow-mutect.md", processes, "MUTECT(channel.of('tumour'))")
    return host, ["--calls", calls]


def varscan(folder):
    snps = callers.varscan(folder / "pipeline/t.snp.vcf", callers.SNVS)
    indels = callers.varscan(folder / "pipeline/t.indel.vcf", [callers.APC_FRAMESHIFT])
    processes = {"VARSCAN": {"snps": snps.name, "indels": indels.name}}
    host = _build(folder, "nextflow-varscan.md", processes, "VARSCAN(channel.of('tumour'))")
    return host, ["--calls", snps, "--calls", indels]


def compare(cli, folder, make_host, *args, config=""):
    """Run a host pipeline, and check that its new step agrees with the command line."""
    host, inputs = make_host(folder)
    fasta = callers.reference(folder / "genome.fa")

    run = nextflow(host, "--fasta", fasta, *args, script="main.nf", config=config)

    own = command_line(cli, folder, {"tumour": inputs}, "--reference", fasta)
    assert read_predictions(run.outdir / "tumortracer/predictions.tsv") == own
    assert (run.outdir / "tumortracer/report/tumour.html").exists()
    return run
