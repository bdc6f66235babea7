name: tumortracer_adapt
description: Adapt a model to a laboratory's own labelled tumours, and validate it on them
keywords:
- cancer
- tissue of origin
- machine learning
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
  - features:
      type: file
      description: Feature tables of any kinds
      ontologies: []
  - labels:
      type: file
      description: Sheet with the columns sample, and cancer_type or site
      ontologies: []
- - model_name:
      type: string
      description: Name of a built-in model, or `[]` for the default
  - model_file:
      type: file
      description: Model to start from, or `[]`
      ontologies: []
output:
  model:
  - - meta:
        type: map
        description: Names the tumour or batch, such as `[ id:'batch_01' ]`
    - '*.model':
        type: file
        description: The model
        ontologies: []
  held_out:
  - - meta:
        type: map
        description: Names the tumour or batch, such as `[ id:'batch_01' ]`
    - '*.held_out.tsv':
        type: file
        description: Cross-validated predictions
        ontologies: []
  report:
  - - meta:
        type: map
        description: Names the tumour or batch, such as `[ id:'batch_01' ]`
    - '*.validation.html':
        type: file
        description: Accuracy before and after, on held-out patients
        ontologies: []
  discordant:
  - - meta:
        type: map
        description: Names the tumour or batch, such as `[ id:'batch_01' ]`
    - '*.discordant.tsv':
        type: file
        description: The cases whose held-out site is not their label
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
