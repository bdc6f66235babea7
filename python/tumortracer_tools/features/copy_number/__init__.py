"""`cn-to-genes`: copy-number files to a feature table."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

from tumortracer_tools.errors import InputError
from tumortracer_tools.features import batch
from tumortracer_tools.features.assay import EXOME, Assay
from tumortracer_tools.features.assay_file import load_assay
from tumortracer_tools.features.options import DEFAULT_OPTIONS, FeatureOptions, Paths, as_paths
from tumortracer_tools.features.table import FeatureTable, combine

from .discrete_calls import discrete_features
from .gene_ratios import genome_features, in_known_unit, spans_genome
from .readers import read_copy_number
from .readers.genes import GeneValues
from .rows import segment_features


def cn_to_genes(paths: Paths = (), options: FeatureOptions = DEFAULT_OPTIONS) -> FeatureTable:
    """Features from segments or from discrete gene calls. Only segments need a `build`."""
    paths = as_paths(paths)
    batch.check_inputs(paths, options)
    sample, files, build = options.sample, options.files, options.build
    stated = load_assay(options.assay, build) if options.assay else None
    listed = batch.sample_assays(options.samples, build) if options.samples else {}

    assay_named = cache(lambda text: load_assay(text, build))

    @batch.remembering_last
    def convert(path: Path, assay: Assay | None, tumor_column: str | None) -> FeatureTable:
        return _convert(path, replace(options, tumor_column=tumor_column), assay, {})

    def one_sample(entry: batch.SampleFiles) -> FeatureTable:
        assay = assay_named(entry.assay) if entry.assay else listed.get(entry.sample)
        return convert(entry.paths[0], assay or stated, entry.tumor_column or options.tumor_column)

    if files:
        return batch.run_batch("segments", files, one_sample, options.keep_going)
    assay = listed.get(sample or "") or stated
    table = batch.with_name(combine([_convert(p, options, assay, listed) for p in paths]), sample)
    return table if stated else _with_unlisted_marked(table, listed)


def _convert(
    path: Path, options: FeatureOptions, stated: Assay | None, listed: Mapping[str, Assay | None]
) -> FeatureTable:
    def assay_of(name: str, default: Assay = EXOME) -> Assay:
        return listed.get(name) or stated or default

    build, all_genes = options.build, options.all_genes
    file = read_copy_number(path, tumor_column=options.tumor_column)
    if isinstance(file, GeneValues):
        file = in_known_unit(file, path)
        if spans_genome(file):
            return genome_features(file, path, assay_of, all_genes)
        return discrete_features(file, assay_of, all_genes)
    if build and file.build and build != file.build:
        raise InputError(f"its header is that of {file.build}, not {build}", path)
    if (build := build or file.build) is None:
        raise InputError("segments do not say their genome build; give --build", path)
    return segment_features(file, path, build, assay_of, all_genes)


def _with_unlisted_marked(table: FeatureTable, listed: Mapping[str, Assay | None]) -> FeatureTable:
    """Among panels, a sample of unknown assay would have its unsequenced genes read as neutral."""
    if not any(assay and assay.kind == "panel" for assay in listed.values()):
        return table
    problem = "the --samples sheet gives no assay for this sample; add it, or give --assay"
    samples = {
        name: info if listed.get(name) else replace(info, problems=(*info.problems, problem))
        for name, info in table.samples.items()
    }
    return replace(table, samples=samples)
