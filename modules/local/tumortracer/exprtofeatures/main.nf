include { safeName ; writeFilesSheet } from '../shell'

process TUMORTRACER_EXPRTOFEATURES {
    tag "${safeName(meta.id)}"
    label 'process_single'

    conda "${moduleDir}/environment.yml"

    input:
    tuple val(meta), path(expression, stageAs: 'input*/*', arity: '1..*'), val(samples)

    output:
    tuple val(meta), path("*.expression.features.tsv"), emit: features
    tuple val("${task.process}"), val('tumortracer'), eval("tumortracer --version | cut -d' ' -f2"), emit: versions_tumortracer, topic: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: safeName(meta.id)
    def inputs = samples ? '--files files.csv' : "${expression}"
    """
    ${samples ? writeFilesSheet(expression, samples) : ''}

    tumortracer expr-to-features \\
        ${inputs} \\
        ${args} \\
        --output ${prefix}.expression.features.tsv
    """

    stub:
    def prefix = task.ext.prefix ?: safeName(meta.id)
    """
    touch ${prefix}.expression.features.tsv
    """
}
