include { safeName } from '../shell'

process TUMORTRACER_MERGE {
    tag "${safeName(meta.id)}"
    label 'process_single'

    conda "${moduleDir}/environment.yml"

    input:
    tuple val(meta), path(reports, stageAs: 'reports*/*', arity: '1..*')

    output:
    tuple val(meta), path("*.merged/predictions.tsv"), emit: predictions
    tuple val(meta), path("*.merged/report"), emit: report
    tuple val(meta), path("*_mqc.json"), emit: multiqc
    tuple val("${task.process}"), val('tumortracer'), eval("tumortracer --version | cut -d' ' -f2"), emit: versions_tumortracer, topic: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: safeName(meta.id)
    """
    tumortracer merge \\
        ${reports} \\
        ${args} \\
        --outdir ${prefix}.merged

    cp ${prefix}.merged/report/tumortracer_mqc.json .
    """

    stub:
    def prefix = task.ext.prefix ?: safeName(meta.id)
    """
    mkdir -p ${prefix}.merged/report
    touch ${prefix}.merged/predictions.tsv ${prefix}.merged/report/index.html tumortracer_mqc.json
    """
}
