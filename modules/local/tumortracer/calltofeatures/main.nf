include { safeName ; shellQuote ; writeFilesSheet } from '../shell'

process TUMORTRACER_CALLTOFEATURES {
    tag "${safeName(meta.id)}"
    label 'process_single'

    conda "${moduleDir}/environment.yml"

    input:
    tuple val(meta), path(calls, stageAs: 'input*/*', arity: '1..*'), val(samples), path(assay, stageAs: 'assay/*')
    tuple val(meta2), path(fasta, stageAs: 'reference/*'), path(index, stageAs: 'reference/*')
    path(spectrum, stageAs: 'spectrum/*')
    val(build)

    output:
    tuple val(meta), path("*.calls.features.tsv"), emit: features
    tuple val("${task.process}"), val('tumortracer'), eval("tumortracer --version | cut -d' ' -f2"), emit: versions_tumortracer, topic: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: safeName(meta.id)
    def inputs = samples ? '--files files.csv' : "${calls}"
    def assay_arg = assay ? "--assay ${assay}" : ''
    def build_arg = build ? "--build ${shellQuote(build)}" : ''
    def reference_arg = fasta ? "--reference ${fasta}" : ''
    def spectrum_arg = spectrum ? "--spectrum ${spectrum}" : ''
    """
    ${samples ? writeFilesSheet(calls, samples) : ''}

    tumortracer call-to-features \\
        ${inputs} \\
        ${assay_arg} \\
        ${build_arg} \\
        ${reference_arg} \\
        ${spectrum_arg} \\
        ${args} \\
        --output ${prefix}.calls.features.tsv
    """

    stub:
    def prefix = task.ext.prefix ?: safeName(meta.id)
    """
    touch ${prefix}.calls.features.tsv
    """
}
