// How the modules put users' text into their scripts.

def shellQuote(text) {
    return "'" + text.toString().replace("'", "'\\''") + "'"
}

// For file names and tags, which Nextflow itself passes to a shell.
def safeName(text) {
    return text.toString().replaceAll(/^[.-]|[^\w.-]/, '_')
}

// A command that writes a list of rows as the CSV file `name`.
def writeSheet(name, rows) {
    def lines = rows.collect { row ->
        row.collect { cell -> '"' + (cell ?: '').toString().replace('"', '""') + '"' }.join(',')
    }
    return "printf '%s\\n' ${lines.collect { line -> shellQuote(line) }.join(' ')} > ${name}"
}

// A command that writes files.csv, for --files. `samples` holds a map for each of `files`.
def writeFilesSheet(files, samples) {
    if (files.size() != samples.size()) {
        error("${files.size()} files need as many samples, not ${samples.size()}")
    }
    def rows = [files as List, samples].transpose().collect { path, sample ->
        [sample.id, path, sample.tumor_column, sample.assay]
    }
    return writeSheet('files.csv', [['sample', 'path', 'tumor_column', 'assay']] + rows)
}
