include { safeName ; shellQuote ; writeSheet } from '../shell'

process TUMORTRACER_PREDICT {
    tag "${safeName(meta.id)}"
    label 'process_single'

    conda "${moduleDir}/environment.yml"

    input:
    tuple val(meta), path(features, stageAs: 'features/*', arity: '1..*'), val(samples)
    tuple val(model_name), path(model_file, stageAs: 'model/*')

    output:
    tuple val(meta), path("*.predictions.tsv"), emit: predictions
    tuple val(meta), path("*.report"), emit: report
    tuple val("${task.process}"), val('tumortracer'), eval("tumortracer --version | cut -d' ' -f2"), emit: versions_tumortracer, topic: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: safeName(meta.id)
    def rows = [['sample', 'sex']] + samples.collect { sample -> [sample.id, sample.sex] }
    def samples_arg = samples ? '--samples samples.csv' : ''
    def model_arg = model_file ? "--model ${model_file}" : model_name ? "--model ${shellQuote(model_name)}" : ''
    """
    ${samples ? writeSheet('samples.csv', rows) : ''}

    tumortracer predict \\
        ${features} \\
        ${samples_arg} \\
        ${model_arg} \\
        ${args} \\
        --threads ${task.cpus} \\
        --report ${prefix}.report \\
        --output ${prefix}.predictions.tsv
    """

    stub:
    def prefix = task.ext.prefix ?: safeName(meta.id)
    """
    mkdir ${prefix}.report
    touch ${prefix}.predictions.tsv ${prefix}.report/index.html
    """
}
