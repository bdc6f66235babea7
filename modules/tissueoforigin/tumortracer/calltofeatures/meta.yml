name: tumortracer_calltofeatures
description: Turn somatic calls into a feature table
keywords:
- cancer
- tissue of origin
- somatic variants
- mutational spectrum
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
  - calls:
      type: file
      description: Somatic calls, as VCF, MAF or a caller's own table
      ontologies: []
  - samples:
      type: list
      description: A map for each file, in the same order, with `id` and optionally `tumor_column`
        and `assay` (a name). With `[]`, samples keep the names inside the files. Maps with `only_spectrum`
        may follow, for genomes that have a column of the SBS96 matrix and no file
  - assay:
      type: file
      description: BED file or gene list of what was sequenced, or `[]`
      ontologies: []
- - meta2:
      type: map
      description: Names the reference
  - fasta:
      type: file
      description: Reference genome, or `[]`
      ontologies: []
  - index:
      type: file
      description: Its .fai (and .gzi), or `[]`
      ontologies: []
- spectrum:
    type: file
    description: Ready-counted SBS96 matrix, or `[]`
    ontologies: []
- build:
    type: string
    description: GRCh37, GRCh38, or `[]` to take it from the calls
- - meta3:
      type: map
      description: Names the germline resource
  - germline_resource:
      type: file
      description: VCF of population allele frequencies, for calls made without a normal, or `[]`
      ontologies: []
  - germline_index:
      type: file
      description: Its .tbi or .csi, or `[]`
      ontologies: []
output:
  features:
  - - meta:
        type: map
        description: Names the tumour or batch, such as `[ id:'batch_01' ]`
    - '*.calls.features.tsv':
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
