class: GalaxyWorkflow
label: "TumorTracer: find the tissue of origin"
doc: >-
  Names the tissue of origin of each tumour in a collection, with a report for each. Give any
  one or more of variants, segments, expression and fusions, or a printed report in place of
  the DNA. They are joined by the elements' names.
  For research use; not a diagnostic device.
license: MIT
release: 0.3.0
creator:
  - class: Organization
    name: TumorTracer Tools
inputs:
  Somatic calls:
    type: collection
    collection_type: list
    optional: true
    doc: One VCF or MAF for each tumour.
    position: {left: 0, top: 0}
  Copy-number segments:
    type: collection
    collection_type: list
    optional: true
    doc: One file of segments for each tumour.
    position: {left: 0, top: 120}
  Gene expression:
    type: collection
    collection_type: list
    optional: true
    doc: One file of expression for each tumour.
    position: {left: 0, top: 240}
  Fusions:
    type: collection
    collection_type: list
    optional: true
    doc: One file of fusions for each tumour.
    position: {left: 0, top: 360}
  Printed reports:
    type: collection
    collection_type: list
    optional: true
    doc: One file of findings for each tumour. The sample sheet must name its panel in assay.
    position: {left: 0, top: 840}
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
    doc: >-
      Every tumour to use, in the column sample, with any of sex, biopsy_site, age, histology,
      excluded_sites and stains. A gene panel must be named in assay.
    position: {left: 0, top: 720}
outputs:
  Predictions:
    outputSource: predict/predictions
  Reports:
    outputSource: predict/pdf
  Web pages:
    outputSource: predict/html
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
      naming: {source: element, indels: null, keep_going: false}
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
      naming: {source: element, keep_going: false}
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
      samples: Sample sheet
    state:
      naming: {source: element, keep_going: false}
      unit: auto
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
      naming: {source: element, keep_going: false}
      sequenced: {assay: unstated}
      tumor_column: null
    position: {left: 320, top: 780}
  alterations-to-features:
    tool_id: tumortracer_alterations_to_features
    tool_version: 0.3.0+galaxy0
    doc: Skipped when there are no printed reports.
    when: $([].concat(inputs.inputs).some(Boolean))
    in:
      inputs: Printed reports
      build: Genome build
      samples: Sample sheet
    state:
      naming: {source: element, keep_going: false}
      sequenced: {assay: unstated}
    position: {left: 320, top: 1020}
  predict:
    tool_id: tumortracer_predict
    tool_version: 0.3.0+galaxy0
    doc: One table for all the tumours, and a report for each.
    in:
      features:
        source: [call-to-features/output, cn-to-genes/output, expr-to-features/output, fusions-to-features/output, alterations-to-features/output]
      samples: Sample sheet
    state:
      sex: null
      clinical: {biopsy_site: null, age: null, histology: null, excluded_sites: null, stains: null}
      classifier: {model: default}
      reports: [pdf, html]
    position: {left: 640, top: 280}
