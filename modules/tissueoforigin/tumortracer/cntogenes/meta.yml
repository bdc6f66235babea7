name: tumortracer_cntogenes
description: Turn copy-number segments into a feature table
keywords:
- cancer
- tissue of origin
- copy number
tools:
- tumortracer:
    description: Names a tumour's tissue of origin. For research use.
    doi: 10.1186/s12920-015-0130-0 # the TumorTracer method
    licence:
    - MIT
    identifier: ''
input:
- - meta:
      type: map
      description: Names the tumour or batch, such as `[ id:'batch_01' ]`
  - segments:
      type: file
      description: Copy-number segments or a table of gene calls
      ontologies: []
  - samples:
      type: list
      description: A map for each file, in the same order, with `id` and optionally `tumor_column` and `assay` (a name).
        With `[]`, samples keep the names inside the files
  - assay:
      type: file
      description: BED file or gene list of what was sequenced, or `[]`
      ontologies: []
- build:
    type: string
    description: GRCh37 or GRCh38
output:
  features:
  - - meta:
        type: map
        description: Names the tumour or batch, such as `[ id:'batch_01' ]`
    - '*.segments.features.tsv':
        type: file
        description: Feature table
        ontologies: []
  versions_tumortracer:
  - - ${task.process}:
        type: string
        description: Name of the process
    - tumortracer:
        type: string
        description: Name of the tool
    - tumortracer --version | cut -d' ' -f2:
        type: eval
        description: Command that prints the version
topics:
  versions:
  - - ${task.process}:
        type: string
        description: Name of the process
    - tumortracer:
        type: string
        description: Name of the tool
    - tumortracer --version | cut -d' ' -f2:
        type: eval
        description: Command that prints the version
authors:
- TumorTracer Tools contributors
maintainers:
- TumorTracer Tools contributors
