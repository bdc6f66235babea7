"""Population frequencies from a VCF of sites, such as Mutect2's af-only-gnomad."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pysam

from tumortracer_tools.arrays import Floats32, Ints
from tumortracer_tools.errors import InputError
from tumortracer_tools.features.calls.changes import split_records
from tumortracer_tools.features.calls.readers.records import call_table
from tumortracer_tools.formats.text import check_size
from tumortracer_tools.formats.vcf.file import read_header
from tumortracer_tools.genome.builds import CHROMOSOMES, Build, build_with_lengths, chromosome
from tumortracer_tools.genome.compression import SMALL, STREAM
from tumortracer_tools.genome.sequence import quiet_htslib
from tumortracer_tools.genome.transcripts import POSITION_BITS

from .known_variants import variant_keys
from .ledger import Ledger


def resource_frequencies(path: Path, changes: pd.DataFrame, build: Build) -> Floats32:
    """Each change's AF in the resource, or NaN. Without an index, the whole file is read."""
    has_index = any(Path(f"{path}.{ending}").is_file() for ending in ("tbi", "csi"))
    # htslib sets no size limits, so check first, unless an index spares reading a large file.
    read_header(path)
    if not has_index or path.stat().st_size < SMALL.size:
        check_size(path, STREAM)
    try:
        # Given an open file, pysam reads ordinary gzip too, but never looks for an index.
        with quiet_htslib(), path.open("rb") as file:
            vcf = pysam.VariantFile(str(path) if has_index else file)
            _check(vcf.header, build, path)
            alleles = [
                (record.pos, record.contig, record.ref, alt, np.nan if af is None else float(af))
                for record in _records_at(vcf, np.unique(changes["start"]))
                for alt, af in zip(record.alts or (), _frequencies(record), strict=False)
            ]
            vcf.close()
    except (OSError, ValueError, NotImplementedError) as error:
        raise InputError("is not a readable VCF, or is truncated", path) from error
    if not alleles:
        return np.full(len(changes), np.nan, np.float32)
    position, contig, ref, alt, frequency = zip(*alleles, strict=True)
    sites = call_table(position, contig=contig, ref=ref, alt=alt)
    known = split_records(sites, np.zeros(len(sites), np.int64), CHROMOSOMES, Ledger(sites))
    by_key = pd.Series(np.array(frequency)[known["record"]]).groupby(variant_keys(known)).max()
    return by_key.reindex(variant_keys(changes)).to_numpy(np.float32)


def _check(header: pysam.VariantHeader, build: Build, path: Path) -> None:
    if "AF" not in header.info:
        raise InputError("has no AF field in INFO, which a germline resource needs", path)
    lengths = {str(name): contig.length for name, contig in header.contigs.items() if contig.length}
    if lengths and (actual := build_with_lengths(lengths)) != build:
        raise InputError(f"is on {actual or 'another genome'}, but the calls are on {build}", path)


def _frequencies(record: pysam.VariantRecord) -> tuple[float | None, ...]:
    values = record.info.get("AF")
    return values if isinstance(values, tuple) else (values,)


def _records_at(vcf: pysam.VariantFile, loci: Ints) -> Iterator[pysam.VariantRecord]:
    """The records that cover one of the loci, or end just before it as an insertion's does."""
    wanted: dict[str | None, set[int]] = {}
    for contig, start in zip(*np.divmod(loci, 1 << POSITION_BITS), strict=True):
        wanted.setdefault(CHROMOSOMES[contig], set()).add(int(start))
    if vcf.index is not None:
        for name in map(str, vcf.index):
            for start in sorted(wanted.get(chromosome(name), ())):
                yield from vcf.fetch(name, max(start - 1, 0), start + 1)
        return
    contig, starts = -1, set[int]()
    for record in vcf:
        if record.rid != contig:
            contig, starts = record.rid, wanted.get(chromosome(record.contig), set())
        if not starts.isdisjoint(range(record.start, record.stop + 1)):
            yield record
