name: tumortracer_alterationstofeatures
description: Turn the findings of printed reports into a feature table
keywords:
- cancer
- tissue of origin
- printed reports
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
  - alterations:
      type: file
      description: Typed findings, a table of genes and alterations, or FoundationOne's XML
      ontologies: []
  - samples:
      type: list
      description: A map for each file, in the same order, with `id` and optionally `assay` (a name).
        With `[]`, samples keep the names inside the files
  - assay:
      type: file
      description: BED file or gene list of what was sequenced, or `[]`
      ontologies: []
  - cohort:
      type: list
      description: Ids of all the tumours that these files cover, or `[]`. One with no row in a cohort's
        table has no finding
- build:
    type: string
    description: GRCh37, GRCh38, or `[]`. Only a BED file needs it
output:
  features:
  - - meta:
        type: map
        description: Names the tumour or batch, such as `[ id:'batch_01' ]`
    - '*.alterations.features.tsv':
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
