"""The shipped models of Marquard 2015 on the paper's tests."""

from dataclasses import replace

import click
import numpy as np
import pandas as pd

import tumortracer_tools as tt
from recipes.default.manifest import read_tsv, studies
from recipes.papers.workspace import CN, PM, TABLES, Workspace
from tumortracer_tools.evaluation import figures
from tumortracer_tools.evaluation.evaluate import DIGITS
from tumortracer_tools.evaluation.figures import chart
from tumortracer_tools.features.cohort import Cohort
from tumortracer_tools.features.names import GENE, SBS6, SBS96
from tumortracer_tools.genome.substitutions import SUBSTITUTIONS
from tumortracer_tools.model.published.tumortracer import spectrum_counts
from tumortracer_tools.output import write_tsv

# The sites for which the paper's Table 2 splits each column.
SUBGROUP_SITES = {
    "subtype": ["breast", "endometrium", "colorectum", "ovary"],
    "stage": ["breast", "kidney", "colorectum", "lung"],
    "grade": ["endometrium", "kidney", "ovary"],
}
REGIONS_STUDY = "liver_ding_2019"


def test(work: Workspace) -> None:
    """On the fifth of patients set aside, and on sites that the models do not know."""
    for name in (PM, CN):
        tested = work.tumours(name).query("part == 'test'")[["sample", "site"]]
        work.score(f"{name}.test", work.answers(name, tested), tested)
        work.score_unknown_sites(name)


def subgroups(work: Workspace) -> None:
    """As in the paper, each tumour counts once: in cross-validation, or in the test."""
    for name in (PM, CN):
        samples = _clinical(work.tumours(name), work)
        tested = work.answers(name, samples.query("part == 'test'"))
        answers = pd.concat([work.held_out(name), tested])[["sample", "site", "called"]]
        parts = []
        for column, sites in SUBGROUP_SITES.items():
            for site in sites:
                labels = samples.loc[samples["site"] == site, ["sample", "site", column]]
                subgroups = tt.evaluate(answers, labels, subgroups=column).by_subgroup
                parts.append(subgroups.assign(column=f"{site} {column}"))
        table = pd.concat(parts, ignore_index=True)
        write_tsv(table, work.results / f"{name}.subgroups.tsv", DIGITS)
        figures.by_subgroup(table, work.results / f"{name}.subgroups.png")


def _clinical(samples: pd.DataFrame, work: Workspace) -> pd.DataFrame:
    calls = work.cohort(TABLES[PM]).tables["calls"]
    brca1, brca2 = calls.matrix(samples["sample"].tolist(), GENE.of(["BRCA1", "BRCA2"]), 0).T > 0
    breast, ovary = (samples["site"] == site for site in ("breast", "ovary"))
    subtypes = {  # the first that fits
        "TNBC": breast & (samples["tnbc"] == "yes"),
        "HER2": breast & (samples["her2"] == "Positive"),
        "ER": breast & (samples["er"] == "Positive"),
        "mBRCA1": ovary & brca1,
        "mBRCA2": ovary & brca2,
        "wtBRCA": ovary,
    }
    return samples.assign(
        subtype=np.select(list(subtypes.values()), list(subtypes), samples["msi"].to_numpy()),
        stage=samples["stage"].str.extract(r"^(?:Stage.)?(IV|I{1,3})(?:[A-Ca-c]\d?)?$")[0],
        grade=samples["grade"].str.extract(r"^(G[1-4])$")[0],
    ).fillna("")


def outside(work: Workspace) -> None:
    """On other hospitals' exomes and genomes that have the model's inputs."""
    labels, cohort = _outside_tumours(work)
    with_segments = labels[labels["sample"].isin(cohort.tables["segments"].samples)]
    for name, rows in ((PM, labels), (CN, with_segments)):
        answers = tt.load_model(name, work.threads).predict(cohort.select(rows["sample"]))
        work.score(f"{name}.outside", answers, rows)


def _outside_tumours(work: Workspace) -> tuple[pd.DataFrame, Cohort]:
    samples = work.data.sheet("outside/samples.tsv")
    samples = samples[samples["study"].isin(studies().index)]
    samples = samples.query("hotspots_removed == 'no' and not assay.str.startswith('panel')")
    cohort = work.cohort(
        f"{study}.{kind}"
        for kind in ("calls", "segments")
        for study in work.data.by_study(kind).keys() & set(samples["study"])
    )
    samples = samples[samples["sample"].isin(cohort.tables["calls"].samples)]
    return samples[["sample", "site", "study"]], cohort.select(samples["sample"])


def contexts(work: Workspace) -> None:
    """What the sparse FASTA costs: the test tumours, with as few contexts as the outside ones."""
    _, others = _outside_tumours(work)
    substitutions = others.tables["calls"].matrix(others.samples, SBS6.of(SUBSTITUTIONS), 0)
    known = np.median(spectrum_counts(others).sum(axis=1) / substitutions.sum(axis=1).clip(1))
    tested = work.tumours(PM).query("part == 'test'")[["sample", "site"]]
    calls = work.cohort(TABLES[PM]).tables["calls"].select(tested["sample"])
    counts, in_spectrum = calls.rows["value"], calls.rows["feature"].str.startswith(SBS96)
    kept = np.random.default_rng(0).binomial(counts.where(in_spectrum, 0).astype(int), known)
    rows = calls.rows.assign(value=counts.mask(in_spectrum, kept.astype(np.float32)))
    click.echo(f"Keeping {known:.0%} of the contexts")
    work.score(f"{PM}.contexts", tt.load_model(PM).predict(replace(calls, rows=rows)), tested)


def regions(work: Workspace) -> None:
    """Each patient's regions pooled, beside the same regions one by one."""
    samples = work.data.sheet("outside/samples.tsv").query("study == @REGIONS_STUDY")
    calls = read_tsv(work.data.by_study("calls")[REGIONS_STUDY][0])
    pools = [
        tt.featurize(
            calls=calls[calls["Tumor_Sample_Barcode"].isin(regions["sample"])],
            pool=True,
            sample=f"{patient!s}_pooled",
            reference=work.data.reference,
        )
        for patient, regions in samples.groupby("patient")
    ]
    table = tt.load_model(PM).predict([work.cohort([f"{REGIONS_STUDY}.calls"]), *pools])
    table[["patient", "region"]] = table["sample"].str.split("_", expand=True)
    table = table[["patient", "region", "site", "confidence", "called"]]
    write_tsv(table, work.results / f"{PM}.regions.tsv")
    sites = table.pivot(index="patient", columns="region", values="site")
    right = (sites == samples["site"].iloc[0]).astype(float).where(sites.notna())
    title = "Best-ranked site and confidence, by region and pooled (blue is right)"
    with chart(work.results / f"{PM}.regions.png", title, 7, 5.5) as axes:
        axes.imshow(right, cmap="RdBu", vmin=-0.9, vmax=1.9, aspect="auto")
        for patient, region, site, confidence, _ in table.itertuples(index=False):
            x, y = list(sites.columns).index(region), list(sites.index).index(patient)
            axes.text(x, y, f"{site}\n{float(confidence):.2f}", ha="center", va="center", size=8)
        axes.set_xticks(range(sites.shape[1]), sites.columns)
        axes.set_yticks(range(len(sites)), sites.index)
