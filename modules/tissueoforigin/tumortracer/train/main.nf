process TUMORTRACER_TRAIN {
    tag "${safeName(meta.id)}"
    label 'process_medium'

    conda "${moduleDir}/environment.yml"
    container "${task.ext.image ?: (workflow.containerEngine in ['singularity', 'apptainer'] ? "${projectDir}/tumortracer.sif" : 'tumortracer.localhost/tumortracer-tools:0.3.0')}"

    input:
    tuple val(meta), path(features, stageAs: 'features/*', arity: '1..*'), path(labels, stageAs: 'labels/*')

    output:
    tuple val(meta), path("*.model"), emit: model
    tuple val(meta), path("*.held_out.tsv"), emit: held_out
    tuple val("${task.process}"), val('tumortracer'), eval("tumortracer --version | cut -d' ' -f2"), emit: versions_tumortracer, topic: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: safeName(meta.id)
    """
    tumortracer train \\
        ${features} \\
        --labels ${labels} \\
        ${args} \\
        --threads ${task.cpus} \\
        --held-out ${prefix}.held_out.tsv \\
        --output ${prefix}.model
    """

    stub:
    def prefix = task.ext.prefix ?: safeName(meta.id)
    """
    touch ${prefix}.model ${prefix}.held_out.tsv
    """
}

// For file names and tags, which Nextflow itself passes to a shell.
def safeName(text) {
    return text.toString().replaceAll(/^[.-]|[^\w.-]/, '_')
}
