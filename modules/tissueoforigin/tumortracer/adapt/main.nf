process TUMORTRACER_ADAPT {
    tag "${safeName(meta.id)}"
    label 'process_single'

    conda "${moduleDir}/environment.yml"
    container "${task.ext.image ?: (workflow.containerEngine in ['singularity', 'apptainer'] ? "${projectDir}/tumortracer.sif" : 'tumortracer.localhost/tumortracer-tools:0.3.0')}"

    input:
    tuple val(meta), path(features, stageAs: 'features/*', arity: '1..*'), path(labels, stageAs: 'labels/*')
    tuple val(model_name), path(model_file, stageAs: 'model/*')

    output:
    tuple val(meta), path("*.model"), emit: model
    tuple val(meta), path("*.held_out.tsv"), emit: held_out
    tuple val(meta), path("*.validation.html"), emit: report
    tuple val(meta), path("*.discordant.tsv"), emit: discordant
    tuple val("${task.process}"), val('tumortracer'), eval("tumortracer --version | cut -d' ' -f2"), emit: versions_tumortracer, topic: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: safeName(meta.id)
    def model_arg = model_file ? "--model ${model_file}" : model_name ? "--model ${shellQuote(model_name)}" : ''
    """
    tumortracer adapt \\
        ${features} \\
        --labels ${labels} \\
        ${model_arg} \\
        ${args} \\
        --report ${prefix}.validation.html \\
        --discordant ${prefix}.discordant.tsv \\
        --held-out ${prefix}.held_out.tsv \\
        --output ${prefix}.model
    """

    stub:
    def prefix = task.ext.prefix ?: safeName(meta.id)
    """
    touch ${prefix}.model ${prefix}.held_out.tsv ${prefix}.validation.html ${prefix}.discordant.tsv
    """
}

// For file names and tags, which Nextflow itself passes to a shell.
def safeName(text) {
    return text.toString().replaceAll(/^[.-]|[^\w.-]/, '_')
}

def shellQuote(text) {
    return "'" + text.toString().replace("'", "'\\''") + "'"
}
