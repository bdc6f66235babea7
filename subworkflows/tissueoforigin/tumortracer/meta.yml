name: tumortracer
description: Name each tumour's tissue of origin from whichever of calls, segments, expression,
  fusions and a printed report it has
keywords:
- cancer
- tissue of origin
- somatic variants
- copy number
- expression
components:
- tumortracer_features
- tumortracer/predict
- tumortracer/merge
input:
- ch_calls:
    description: '[ meta, file or files ]. meta has `id`, and may have `sex`, `assay` (a name or a
      file), `tumor_column`, `biopsy_site`, `age`, `histology`, `excluded_sites` and `stains`'
- ch_segments:
    description: '[ meta, file ], joined to the rest on meta.id'
- ch_expression:
    description: '[ meta, file ], joined to the rest on meta.id'
- ch_fusions:
    description: '[ meta, file or files ], joined to the rest on meta.id'
- ch_reference:
    description: '[ meta, fasta, index ], or an empty channel'
- settings:
    description: Map of build, assay, spectrum, germline_resource, model and batch_size, each optional. Segments need
      build. Its `alterations` may be a channel of [ meta, file ], for printed reports
output:
- predictions:
    description: '[ meta, predictions.tsv ], with one row a tumour'
- report:
    description: '[ meta, folder ], with a page for each tumour and the cohort page'
- multiqc:
    description: '[ meta, tumortracer_mqc.json ]'
- tool_version:
    description: '[ process, tool, version ]'
- features:
    description: '[ meta, feature tables, samples ] for each batch'
authors:
- TumorTracer Tools contributors
maintainers:
- TumorTracer Tools contributors
