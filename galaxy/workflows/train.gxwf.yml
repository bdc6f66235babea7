class: GalaxyWorkflow
label: "TumorTracer: train and evaluate a model"
doc: >-
  Trains a tissue-of-origin model on a labelled cohort, and scores it on held-out patients. Give
  any one or more of calls, segments, expression and fusions, each as one file for the whole cohort.
  For research use; not a diagnostic device.
license: MIT
release: 0.3.0
creator:
  - class: Organization
    name: TumorTracer Tools
inputs:
  Somatic calls:
    type: data
    optional: true
    doc: A MAF of all the tumours.
    position: {left: 0, top: 0}
  Copy-number segments:
    type: data
    optional: true
    doc: A SEG file of all the tumours.
    position: {left: 0, top: 120}
  Gene expression:
    type: data
    optional: true
    doc: A matrix with a row for each gene and a column for each tumour.
    position: {left: 0, top: 240}
  Fusions:
    type: data
    optional: true
    doc: A table of all the tumours' fusions. Those of the sample sheet with no row have none.
    position: {left: 0, top: 360}
  Reference genome:
    type: string
    doc: The built-in genome on which the calls were made.
    restrictOnConnections: true
    position: {left: 0, top: 480}
  Genome build:
    type: string
    optional: true
    doc: Needed with segments, which do not show their build.
    restrictOnConnections: true
    position: {left: 0, top: 600}
  Sample sheet:
    type: data
    optional: true
    doc: Who was sequenced, in the column sample. A gene panel must be named in the column assay.
    position: {left: 0, top: 720}
  Labels:
    type: data
    doc: The column sample, and site, cancer_type or both. Add patient if anyone has several samples.
    position: {left: 0, top: 840}
outputs:
  Model:
    outputSource: train/model
  Held-out predictions:
    outputSource: train/held_out
  Accuracy:
    outputSource: evaluate/summary
  Evaluation tables:
    outputSource: evaluate/tables
  Evaluation figures:
    outputSource: evaluate/figures
steps:
  call-to-features:
    tool_id: tumortracer_call_to_features
    tool_version: 0.3.0+galaxy0
    doc: Skipped when there are no calls.
    when: $([].concat(inputs.inputs).some(Boolean))
    in:
      inputs: Somatic calls
      context|reference: Reference genome
      build: Genome build
      samples: Sample sheet
    state:
      naming: {source: inside}
      context: {source: cached}
      sequenced: {assay: unstated}
      selection:
        tumor_column: null
        germline_resource: null
        pool: false
        min_tumor_af: null
        min_tumor_reads: null
        max_normal_af: null
        max_normal_reads: null
    position: {left: 320, top: 0}
  cn-to-genes:
    tool_id: tumortracer_cn_to_genes
    tool_version: 0.3.0+galaxy0
    doc: Skipped when there are no segments.
    when: $([].concat(inputs.inputs).some(Boolean))
    in:
      inputs: Copy-number segments
      build: Genome build
      samples: Sample sheet
    state:
      naming: {source: inside}
      sequenced: {assay: unstated}
      all_genes: false
      tumor_column: null
    position: {left: 320, top: 320}
  expr-to-features:
    tool_id: tumortracer_expr_to_features
    tool_version: 0.3.0+galaxy0
    doc: Skipped when there is no expression.
    when: $([].concat(inputs.inputs).some(Boolean))
    in:
      inputs: Gene expression
    state:
      naming: {source: inside}
      unit: auto
      samples: null
    position: {left: 320, top: 580}
  fusions-to-features:
    tool_id: tumortracer_fusions_to_features
    tool_version: 0.3.0+galaxy0
    doc: Skipped when there are no fusions.
    when: $([].concat(inputs.inputs).some(Boolean))
    in:
      inputs: Fusions
      build: Genome build
      samples: Sample sheet
    state:
      naming: {source: inside}
      sequenced: {assay: unstated}
      tumor_column: null
    position: {left: 320, top: 780}
  train:
    tool_id: tumortracer_train
    tool_version: 0.3.0+galaxy0
    doc: Fits the model, and predicts each patient from the others.
    in:
      features:
        source: [call-to-features/output, cn-to-genes/output, expr-to-features/output, fusions-to-features/output]
      labels: Labels
    state:
      label_column: null
      recipe: {method: ensemble}
      model_name: custom
      source: null
      folds: 5
      validation: {hold_out: patient}
      seed: 0
    position: {left: 640, top: 280}
  evaluate:
    tool_id: tumortracer_evaluate
    tool_version: 0.3.0+galaxy0
    doc: Scores the held-out predictions.
    in:
      predictions: train/held_out
      labels: Labels
    state:
      label_column: null
      subgroups: []
    position: {left: 940, top: 420}
