- doc: Two tumours with calls and segments, in different orders, and no expression
  job:
    Somatic calls:
      class: Collection
      collection_type: list
      elements:
        - {class: File, identifier: colon, path: ../tools/test-data/colon.vcf, filetype: vcf}
        - {class: File, identifier: skin, path: ../tools/test-data/skin.vcf.gz, filetype: vcf_bgzip}
    Copy-number segments:
      class: Collection
      collection_type: list
      elements:
        - {class: File, identifier: skin, path: ../tools/test-data/skin.seg, filetype: tabular}
        - {class: File, identifier: colon, path: ../tools/test-data/colon.seg, filetype: tabular}
    Fusions:
      class: Collection
      collection_type: list
      elements:
        - {class: File, identifier: colon, path: ../tools/test-data/fusions.tsv, filetype: tabular}
    Reference genome: simulated
    Genome build: GRCh38
    Sample sheet: {class: File, path: ../tools/test-data/sheet.tsv, filetype: tabular}
  outputs:
    Predictions:
      asserts:
        - {that: has_n_lines, n: 3}
        - {that: has_line_matching, expression: 'colon\tcolorectum\t.*calls.*segments.*'}
        - {that: has_line_matching, expression: 'skin\tskin\t.*calls.*segments.*'}
    Reports:
      element_tests:
        colon:
          asserts:
            - {that: has_size, min: 10000}
        skin:
          asserts:
            - {that: has_size, min: 10000}
- doc: A printed report, whose panel and stains are in the sheet
  job:
    Printed reports:
      class: Collection
      collection_type: list
      elements:
        - {class: File, identifier: pancreas, path: ../tools/test-data/pancreas.txt, filetype: txt}
    Reference genome: simulated
    Sample sheet: {class: File, path: ../tools/test-data/reports.tsv, filetype: tabular}
  outputs:
    Predictions:
      asserts:
        - {that: has_line_matching, expression: 'pancreas\tpancreas\t.*alterations.*'}
