include { safeName ; shellQuote ; writeFilesSheet } from '../shell'

process TUMORTRACER_CNTOGENES {
    tag "${safeName(meta.id)}"
    label 'process_single'

    conda "${moduleDir}/environment.yml"

    input:
    tuple val(meta), path(segments, stageAs: 'input*/*', arity: '1..*'), val(samples), path(assay, stageAs: 'assay/*')
    val(build)

    output:
    tuple val(meta), path("*.segments.features.tsv"), emit: features
    tuple val("${task.process}"), val('tumortracer'), eval("tumortracer --version | cut -d' ' -f2"), emit: versions_tumortracer, topic: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: safeName(meta.id)
    def inputs = samples ? '--files files.csv' : "${segments}"
    def assay_arg = assay ? "--assay ${assay}" : ''
    def build_arg = build ? "--build ${shellQuote(build)}" : ''
    """
    ${samples ? writeFilesSheet(segments, samples) : ''}

    tumortracer cn-to-genes \\
        ${inputs} \\
        ${assay_arg} \\
        ${build_arg} \\
        ${args} \\
        --output ${prefix}.segments.features.tsv
    """

    stub:
    def prefix = task.ext.prefix ?: safeName(meta.id)
    """
    touch ${prefix}.segments.features.tsv
    """
}
