process TUMORTRACER_EVALUATE {
    tag "${safeName(meta.id)}"
    label 'process_single'

    conda "${moduleDir}/environment.yml"
    container "${task.ext.image ?: (workflow.containerEngine in ['singularity', 'apptainer'] ? "${projectDir}/tumortracer.sif" : 'tumortracer.localhost/tumortracer-tools:0.3.0')}"

    input:
    tuple val(meta), path(predictions, stageAs: 'predictions/*'), path(labels, stageAs: 'labels/*')

    output:
    tuple val(meta), path("*.evaluation"), emit: evaluation
    tuple val("${task.process}"), val('tumortracer'), eval("tumortracer --version | cut -d' ' -f2"), emit: versions_tumortracer, topic: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: safeName(meta.id)
    """
    tumortracer evaluate \\
        ${predictions} \\
        --labels ${labels} \\
        ${args} \\
        --outdir ${prefix}.evaluation
    """

    stub:
    def prefix = task.ext.prefix ?: safeName(meta.id)
    """
    mkdir ${prefix}.evaluation
    touch ${prefix}.evaluation/summary.tsv
    """
}

// For file names and tags, which Nextflow itself passes to a shell.
def safeName(text) {
    return text.toString().replaceAll(/^[.-]|[^\w.-]/, '_')
}
