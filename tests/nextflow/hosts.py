"""Small pipelines to which the docs' lines are added, word for word."""

import os
import shutil
import subprocess

from nextflow import callers
from nextflow.nf_core_lint import commit_all
from nextflow.pipeline import ROOT, code_blocks, command_line, need, nextflow, read_predictions

NF_CORE = "Add the step to an nf-core pipeline"
SAREK = "Add the step to sarek"
OTHERS = "Add the step after MuTect or VarScan"


def _blocks(heading, language="groovy"):
    return code_blocks("nextflow.md", language, heading)


def _process(name, outputs):
    """A process that hands on ready-made files, as a caller would its own."""
    emits = "\n".join(f"    tuple val(key), path('{f}'), emit: {e}" for e, f in outputs.items())
    copies = "; ".join(f"cp ${{projectDir}}/{file} ." for file in outputs.values())
    return f'process {name} {{\ninput:\nval key\noutput:\n{emits}\nscript:\n"{copies}"\n}}\n'


def _copy(host):
    (host.parent / "tumortracer-tools").symlink_to(ROOT)
    subprocess.run(["bash", "-euc", _blocks(OTHERS, "sh")[0]], cwd=host, check=True)


def _install(host):
    """Run nf-core's documented commands, on a git URL that leads to a copy of the components."""
    need("nf-core")
    remote = host.parent / "remote/tumortracer-tools.git"
    for name in ("modules", "subworkflows"):
        shutil.copytree(ROOT / name, remote / name)
        (host / name).mkdir()
    shutil.copy(ROOT / ".nf-core.yml", remote)
    commit_all(remote)
    (host / "conf").mkdir()
    (host / "main.nf").touch()
    (host / ".nf-core.yml").write_text("repository_type: pipeline\n")
    (host / "modules.json").write_text('{"name": "host", "homePage": "", "repos": {}}')
    environment = os.environ | {
        "REPOSITORY": f"https://git.invalid/{remote.name}",
        "GIT_CONFIG_COUNT": "1",
        "GIT_CONFIG_KEY_0": f"url.{remote.parent.as_uri()}/.insteadOf",
        "GIT_CONFIG_VALUE_0": "https://git.invalid/",
        "NFCORE_NO_VERSION_CHECK": "1",
        "XDG_CONFIG_HOME": str(host.parent),
        "XDG_CACHE_HOME": str(host.parent),
    }
    script = _blocks(NF_CORE, "sh")[0]
    offline = ["unshare", "--map-root-user", "--net"]
    subprocess.run([*offline, "bash", "-euc", script], cwd=host, env=environment, check=True)
    assert (host / "modules/tissueoforigin/tumortracer/evaluate/main.nf").exists()


def _build(folder, blocks, processes, start, add_components=_copy):
    """Follow the instructions in `folder`/pipeline. `blocks` are the include and the call."""
    host = folder / "pipeline"
    (host / "nextflow.config").write_text(_blocks(NF_CORE)[-1])
    add_components(host)
    include, lines = blocks[:2]
    is_nested = "'../" in include
    script = host / ("workflows/host.nf" if is_nested else "main.nf")
    script.parent.mkdir(exist_ok=True)
    definitions = "".join(_process(name, outputs) for name, outputs in processes.items())
    script.write_text(f"{include}{definitions}workflow HOST {{\n{start}\n{lines}}}\n")
    with (host / "main.nf").open("a") as main:
        main.write("include { HOST } from './workflows/host'\n" if is_nested else "")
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
    host = _build(folder, _blocks(NF_CORE), processes, start, _install)
    return host, ["--calls", calls, "--segments", segments, "--sex", "female"]


def sarek(folder):
    calls = callers.mutect2(folder / "pipeline/t.vcf.gz")
    segments = callers.ascat(folder / "pipeline/t.segments.txt")
    processes = {
        "BAM_VARIANT_CALLING_SOMATIC_ALL": {"vcf_mutect2": calls.name, "segments": segments.name},
        "BAM_VARIANT_CALLING_TUMOR_ONLY_ALL": {"vcf_mutect2": calls.name},
    }
    start = """
        params.wes = true
        BAM_VARIANT_CALLING_SOMATIC_ALL(channel.of([id: 'tumour', patient: 'p', sex: 'NA']))
        BAM_VARIANT_CALLING_TUMOR_ONLY_ALL(channel.empty())
        fasta = channel.of([[id: 'genome'], file(params.fasta)]).collect()
        fasta_fai = channel.of([[id: 'fai'], file(params.fasta + '.fai')]).collect()
        reports = channel.empty()
    """
    blocks = _blocks(NF_CORE)[:1] + _blocks(SAREK)
    host = _build(folder, blocks, processes, start)
    return host, ["--calls", calls, "--segments", segments, "--assay", "exome"]


def mutect(folder):
    calls = callers.mutect(folder / "pipeline/t.call_stats.txt")
    processes = {"MUTECT": {"calls": calls.name}}
    blocks = _blocks(OTHERS)
    host = _build(folder, blocks, processes, "MUTECT(channel.of('tumour'))")
    return host, ["--calls", calls]


def varscan(folder):
    snps = callers.varscan(folder / "pipeline/t.snp.vcf", callers.SNVS)
    indels = callers.varscan(folder / "pipeline/t.indel.vcf", [callers.APC_FRAMESHIFT])
    processes = {"VARSCAN": {"snps": snps.name, "indels": indels.name}}
    blocks = _blocks(OTHERS)[::2]
    host = _build(folder, blocks, processes, "VARSCAN(channel.of('tumour'))")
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
