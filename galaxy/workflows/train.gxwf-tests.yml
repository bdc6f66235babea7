- doc: 36 simulated tumours of three types, with calls and expression
  job:
    Somatic calls: {class: File, path: ../tools/test-data/cohort.maf.gz, filetype: tabular.gz}
    Gene expression: {class: File, path: ../tools/test-data/cohort.tsv, filetype: tabular}
    Reference genome: simulated
    Genome build: GRCh38
    Labels: {class: File, path: ../tools/test-data/labels.tsv, filetype: tabular}
  outputs:
    Held-out predictions:
      asserts:
        - {that: has_n_lines, n: 37}
        - {that: has_line_matching, expression: 'simulated-001\tcolorectum\t.*calls.*expression.*'}
    Accuracy:
      asserts:
        - {that: has_line_matching, expression: 'site\taccuracy\t36\t.*'}
    Evaluation figures:
      element_tests:
        confusion:
          asserts:
            - {that: has_size, min: 5000}
