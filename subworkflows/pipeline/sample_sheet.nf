// Reads the sample sheet before any task starts, and names the line of each fault.

include { clinicalKeys ; isGenome } from '../tissueoforigin/tumortracer_features/main'
include { nameOrFile ; resolvePath ; stagingFault } from './paths'

// Returns [kind, meta, file] for each file in the sheet. With a spectrum, a genome needs no file.
def readSampleSheet(sheet, kinds, has_spectrum, default_assay) {
    def lines = sheet.getText('UTF-8').replace('\uFEFF', '').readLines()
    def header = findHeader(lines, kinds, has_spectrum, sheet)
    def rows = lines.withIndex(1).drop(header.number).collect { line, number -> [number, splitCells(line, header.delimiter)] }.findAll { _number, cells -> cells.any() }
    if (!rows) {
        error("${sheet} has a header but no rows")
    }

    // The cohort page shows these.
    def others = header.names - ['', 'sample', 'sex', 'assay', 'tumor_column'] - kinds - clinicalKeys()
    def seen = [:]
    def faults = []
    def entries = rows.collectMany { number, cells ->
        def row = [header.names, cells].transpose().collectEntries()
        def meta = [
            id: (row.sample ?: '').replaceAll(/\s+/, ' '),
            sex: sexWords()[(row.sex ?: '').toLowerCase()],
            assay: nameOrFile(row.assay, sheet.parent),
            tumor_column: row.tumor_column,
            columns: row.subMap(others).findAll { _name, cell -> cell },
        ] + row.subMap(clinicalKeys()).findAll { _key, cell -> !isUnknown(cell) }
        def files = kinds.findAll { kind -> !isBlank(row[kind]) }.collectEntries { kind -> [kind, resolvePath(row[kind], sheet.parent)] }
        def has_input = files || (has_spectrum && isGenome(meta.assay ?: default_assay))
        def own = layoutFaults(cells, header) ?: rowFaults(row, meta, files, has_input) + conflicts(meta, files, seen)
        faults.addAll(own.collect { fault -> "line ${number}${meta.id ? " (${meta.id})" : ''}: ${fault}" })
        (files ?: [calls: []]).collect { kind, path -> [kind, meta, path] }
    }
    if (faults) {
        error("Check the sample sheet ${sheet}:\n  ${faults.take(20).join('\n  ')}${faults.size() > 20 ? "\n  and ${faults.size() - 20} more" : ''}")
    }
    return entries
}

def layoutFaults(cells, header) {
    if (cells.any { cell -> cell.startsWith('"') && cell.count('"') == 1 }) {
        return ['opens a quotation mark that it does not close; a cell cannot hold a line break']
    }
    return cells.drop(header.names.size()).any() ? ["has ${cells.size()} cells, but the header has ${header.names.size()}"] : []
}

def rowFaults(row, meta, files, has_input) {
    def faults = (meta.assay instanceof Path ? files + [assay: meta.assay] : files).collect { column, path ->
        def fault = stagingFault(path)
        fault ? "${column} '${row[column]}' ${fault}" : null
    }
    return (faults + [
        meta.id ? null : 'has no sample name',
        meta.id.find(/[\p{Cntrl}\uFFFD]/) ? 'has an unreadable character in the sample name; save the sheet as UTF-8' : null,
        has_input ? null : 'has no calls, segments, expression, fusions or alterations',
        meta.sex != null ? null : "the sex '${row.sex}' is not female, male, F, M, XX, XY or unknown",
    ]).findAll()
}

// A sample may have several rows, for several files of one kind. All else must agree between them.
def conflicts(meta, files, seen) {
    def given = (meta + files).findAll { key, value -> value && !(key in ['calls', 'segments', 'fusions', 'columns']) }
    return given.findAll { key, value -> seen.get([meta.id, key], value) != value }.collect { key, _value -> "differs in ${key} from an earlier line of this sample" }
}

def findHeader(lines, kinds, has_spectrum, sheet) {
    def candidates = lines.take(100).withIndex(1).collectMany { line, number ->
        ['\t', ',', ';'].collect { delimiter -> [number: number, delimiter: delimiter, names: columnNames(splitCells(line, delimiter))] }
    }
    def header = candidates.find { candidate -> 'sample' in candidate.names && candidate.names.intersect(kinds) }
    if (!header && has_spectrum) {
        header = candidates.findAll { candidate -> 'sample' in candidate.names }.max { candidate -> candidate.names.size() }
    }
    if (!header) {
        error("${sheet} needs a header with the column sample, and at least one of ${kinds.join(', ')}. It must be CSV or TSV, in UTF-8.")
    }
    def twice = header.names.find { name -> name && header.names.count(name) > 1 }
    if (twice) {
        error("${sheet} has two columns named '${twice}'")
    }
    return header
}

def columnNames(cells) {
    def synonyms = [sample_id: 'sample', sample_name: 'sample', gender: 'sex', panel: 'assay', tumour_column: 'tumor_column']
    def names = cells.collect { cell -> cell.replaceAll(/^#\s*/, '').toLowerCase().replaceAll(/[\s.-]+/, '_') }
    return names.collect { name -> synonyms[name] in names ? name : synonyms[name] ?: name }
}

// Nextflow's splitCsv neither keeps line numbers nor takes a doubled quotation mark.
def splitCells(line, delimiter) {
    return (delimiter + line).findAll("${delimiter}(?: *\"((?:[^\"]|\"\")*+)\" *(?=${delimiter}|\$)|([^${delimiter}]*))") { match ->
        (match[1] != null ? match[1].replace('""', '"') : match[2]).replace('\u00A0', ' ').trim()
    }
}

def isBlank(cell) {
    return (cell ?: '').toLowerCase() in ['', '-', '.', 'na', 'n/a', '#n/a', 'nan', 'none', 'null']
}

def isUnknown(cell) {
    return sexWords()[cell.toLowerCase()] == ''
}

def sexWords() {
    def words = [
        female: ['f', 'female', 'woman', 'xx'],
        male: ['m', 'male', 'man', 'xy'],
        '': ['', '-', '.', '?', 'u', 'na', 'n/a', '#n/a', 'nan', 'none', 'null', 'other', 'unknown', 'unspecified', 'not reported', 'not available', '[not available]'],
    ]
    return words.collectEntries { sex, spellings -> spellings.collectEntries { word -> [word, sex] } }
}
