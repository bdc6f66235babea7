process TUMORTRACER_CALLTOFEATURES {
    tag "${safeName(meta.id)}"
    label 'process_single'

    conda "${moduleDir}/environment.yml"
    container "${task.ext.image ?: (workflow.containerEngine in ['singularity', 'apptainer'] ? "${projectDir}/tumortracer.sif" : 'tumortracer.localhost/tumortracer-tools:0.3.0')}"

    input:
    tuple val(meta), path(calls, stageAs: 'input*/*', arity: '0..*'), val(samples), path(assay, stageAs: 'assay/*')
    tuple val(meta2), path(fasta, stageAs: 'reference/*'), path(index, stageAs: 'reference/*')
    path(spectrum, stageAs: 'spectrum/*')
    val(build)
    tuple val(meta3), path(germline_resource, stageAs: 'germline/*'), path(germline_index, stageAs: 'germline/*')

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
    def germline_arg = germline_resource ? "--germline-resource ${germline_resource}" : ''
    """
    ${samples ? writeFilesSheet('calls', calls, samples) : ''}

    tumortracer call-to-features \\
        ${inputs} \\
        ${assay_arg} \\
        ${build_arg} \\
        ${reference_arg} \\
        ${spectrum_arg} \\
        ${germline_arg} \\
        ${args} \\
        --output ${prefix}.calls.features.tsv
    """

    stub:
    def prefix = task.ext.prefix ?: safeName(meta.id)
    """
    touch ${prefix}.calls.features.tsv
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
