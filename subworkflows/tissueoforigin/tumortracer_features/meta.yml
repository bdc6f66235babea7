name: tumortracer_features
description: Turn the calls, segments, expression, fusions and printed reports of many tumours into feature tables
keywords:
- cancer
- tissue of origin
- somatic variants
- copy number
- expression
components:
- tumortracer/calltofeatures
- tumortracer/cntogenes
- tumortracer/exprtofeatures
- tumortracer/fusionstofeatures
- tumortracer/alterationstofeatures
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
    description: Map of build, assay, spectrum, germline_resource and batch_size, each optional. Segments need
      build. Its `alterations` may be a channel of [ meta, file ], for printed reports
output:
- features:
    description: '[ meta, feature tables, samples ] for each batch'
- tool_version:
    description: '[ process, tool, version ]'
authors:
- TumorTracer Tools contributors
maintainers:
- TumorTracer Tools contributors
