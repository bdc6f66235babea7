# The owner is whoever publishes the tools: pass --owner to planemo.
name: tumortracer
description: Name a tumour's tissue of origin from sequencing results or a printed report
long_description: |
  TumorTracer Tools names the organ in which a metastatic cancer arose, from any of its somatic
  variants, copy number, gene expression and fusions, or from a printed report. It also trains,
  adapts and evaluates models.
  For research use; not a diagnostic device.
type: unrestricted
categories:
  - Variant Analysis
  - Machine Learning
