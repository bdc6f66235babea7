process TUMORTRACER_MERGE {
    tag "${safeName(meta.id)}"
    label 'process_single'

    conda "${moduleDir}/environment.yml"
    container "${task.ext.image ?: (workflow.containerEngine in ['singularity', 'apptainer'] ? "${projectDir}/tumortracer.sif" : 'tumortracer.localhost/tumortracer-tools:0.3.0')}"

    input:
    tuple val(meta), path(reports, stageAs: 'reports*/*', arity: '1..*')

    output:
    tuple val(meta), path("${prefix}/predictions.tsv"), emit: predictions
    tuple val(meta), path("${prefix}/report"), emit: report
    tuple val(meta), path("${prefix}/report/tumortracer_mqc.json"), emit: multiqc
    tuple val("${task.process}"), val('tumortracer'), eval("tumortracer --version | cut -d' ' -f2"), emit: versions_tumortracer, topic: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    prefix = task.ext.prefix ?: safeName(meta.id)
    """
    tumortracer merge \\
        ${reports} \\
        ${args} \\
        --outdir ${prefix}
    """

    stub:
    prefix = task.ext.prefix ?: safeName(meta.id)
    """
    mkdir -p ${prefix}/report
    touch ${prefix}/predictions.tsv ${prefix}/report/index.html ${prefix}/report/tumortracer_mqc.json
    """
}

// For file names and tags, which Nextflow itself passes to a shell.
def safeName(text) {
    return text.toString().replaceAll(/^[.-]|[^\w.-]/, '_')
}
