process TUMORTRACER_PREDICT {
    tag "${safeName(meta.id)}"
    label 'process_single'

    conda "${moduleDir}/environment.yml"
    container "${task.ext.image ?: (workflow.containerEngine in ['singularity', 'apptainer'] ? "${projectDir}/tumortracer.sif" : 'tumortracer.localhost/tumortracer-tools:0.3.0')}"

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
    def facts = samples.collect { sample -> [sample: sample.id] + sample.subMap(['sex', 'biopsy_site', 'age', 'histology', 'excluded_sites', 'stains', 'patient']) + (sample.columns ?: [:]) }
    def header = facts.collectMany { own -> own.keySet() }.unique()
    def rows = [header] + facts.collect { own -> header.collect { column -> own[column] } }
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
