process TUMORTRACER_ALTERATIONSTOFEATURES {
    tag "${safeName(meta.id)}"
    label 'process_single'

    conda "${moduleDir}/environment.yml"
    container "${task.ext.image ?: (workflow.containerEngine in ['singularity', 'apptainer'] ? "${projectDir}/tumortracer.sif" : 'tumortracer.localhost/tumortracer-tools:0.3.0')}"

    input:
    tuple val(meta), path(alterations, stageAs: 'input*/*', arity: '1..*'), val(samples), path(assay, stageAs: 'assay/*'), val(cohort)
    val(build)

    output:
    tuple val(meta), path("*.alterations.features.tsv"), emit: features
    tuple val("${task.process}"), val('tumortracer'), eval("tumortracer --version | cut -d' ' -f2"), emit: versions_tumortracer, topic: versions

    when:
    task.ext.when == null || task.ext.when

    script:
    def args = task.ext.args ?: ''
    def prefix = task.ext.prefix ?: safeName(meta.id)
    def inputs = samples ? '--files files.csv' : "${alterations}"
    def assay_arg = assay ? "--assay ${assay}" : ''
    def cohort_arg = cohort ? '--samples cohort.csv' : ''
    def build_arg = build ? "--build ${shellQuote(build)}" : ''
    """
    ${samples ? writeFilesSheet('alterations', alterations, samples) : ''}
    ${cohort ? writeSheet('cohort.csv', [['sample']] + cohort.collect { id -> [id] }) : ''}

    tumortracer alterations-to-features \\
        ${inputs} \\
        ${cohort_arg} \\
        ${assay_arg} \\
        ${build_arg} \\
        ${args} \\
        --output ${prefix}.alterations.features.tsv
    """

    stub:
    def prefix = task.ext.prefix ?: safeName(meta.id)
    """
    touch ${prefix}.alterations.features.tsv
    """
}

// For file names and tags, which Nextflow itself passes to a shell.
def safeName(text) {
    return text.toString().replaceAll(/^[.-]|[^\w.-]/, '_')
}

def shellQuote(text) {
    return "'" + text.toString().replace("'", "'\\''") + "'"
}

// A command that writes a list of rows as the CSV file `name`.
def writeSheet(name, rows) {
    def lines = rows.collect { row ->
        row.collect { cell -> '"' + [cell].flatten().findAll().join(';').replace('"', '""') + '"' }.join(',')
    }
    return "printf '%s\\n' ${lines.collect { line -> shellQuote(line) }.join(' ')} > ${name}"
}

// A command that writes files.csv, for --files. `samples` holds a map for each of `files`, and
// then one for each genome that has only a spectrum.
def writeFilesSheet(kind, files, samples) {
    def with_files = samples.count { sample -> !sample.only_spectrum }
    if (files.size() != with_files) {
        error("${files.size()} files need as many samples, not ${with_files}")
    }
    def rows = samples.withIndex().collect { sample, at ->
        [sample.id, at < with_files ? files[at].toString() : '', sample.tumor_column, sample.assay]
    }
    return writeSheet('files.csv', [['sample', kind, 'tumor_column', 'assay']] + rows)
}
