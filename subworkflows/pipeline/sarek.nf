// Finds each tumour's calls, segments and sex in the results of nf-core/sarek.

include { stagingFault } from './paths'

// Returns [kind, meta, file] for each file to use. A tumour keeps sarek's id, such as T_vs_N.
def readSarekResults(results) {
    def root = results.resolve('variant_calling')
    def ids = children(root).collectMany { caller -> children(caller).findAll { folder -> folder.isDirectory() }.collect { folder -> folder.name } }
    def sexes = sarekSexes(results)
    def entries = ids.unique().sort().collectMany { id ->
        def meta = [id: id, sex: sexes[id.split('_vs_')[0]]]
        def calls = sarekCalls(root, id)
        def segments = sarekSegments(root, id)
        if (!calls && (segments || id.contains('_vs_'))) {
            log.warn("${id} has no filtered Mutect2, Strelka or MuSE calls; ${segments ? 'only its segments are used' : 'it is left out'}")
        }
        calls.collect { path -> ['calls', meta, path] } + segments.collect { path -> ['segments', meta, path] }
    }
    if (!entries) {
        error("${root} holds no somatic results of Mutect2, Strelka, MuSE, ASCAT, CNVkit or Control-FREEC")
    }
    entries.each { _kind, meta, path ->
        if (stagingFault(path)) {
            error("Sample '${meta.id}': ${path} ${stagingFault(path)}")
        }
    }
    return entries
}

// One caller's calls only: the union of several would hold the false calls of them all.
def sarekCalls(root, id) {
    def strelka = matching(root, 'strelka', id, /.*\.strelka\.somatic_(snvs|indels)\.vcf\.gz/)
    if (strelka.size() == 1) {
        log.warn("${id} has only one of Strelka's two files, so it is not used")
    }
    return [
        matching(root, 'mutect2', id, /.*\.mutect2\.filtered\.vcf\.gz/),
        strelka.size() == 2 ? strelka : [],
        matching(root, 'muse', id, /.*\.muse\.vcf\.gz/),
    ].find() ?: []
}

def sarekSegments(root, id) {
    def ascat = hasFailedFit(root, id) ? [] : matching(root, 'ascat', id, /.*\.(segments|cnvs)\.txt/).reverse()
    // CNVkit also runs on normals, whose folders look like those of unpaired tumours.
    def is_tumour = id.contains('_vs_') || matching(root, 'cnvkit', id, /.*\.tumor_only\.call\.cns/) || matching(root, 'mutect2', id, /.*\.vcf\.gz/)
    def cnvkit = is_tumour ? matching(root, 'cnvkit', id, /.*(?<!\.call|\.bintest)\.cns/) + matching(root, 'cnvkit', id, /.*\.(somatic|tumor_only)\.call\.cns/) : []
    def freec = matching(root, 'controlfreec', id, /.*(?<!_normal)_CNVs/)
    return (ascat + cnvkit + freec).take(1)
}

def hasFailedFit(root, id) {
    def lines = matching(root, 'ascat', id, /.*\.purityploidy\.txt/).collectMany { fit -> fit.readLines() }
    def purity = lines.size() > 1 ? lines[1].tokenize()[0] : null
    def failed = purity != null && !(purity.isBigDecimal() && purity.toBigDecimal() > 0)
    if (failed) {
        log.warn("ASCAT found no fit for ${id}, so its segments are not used")
    }
    return failed
}

def sarekSexes(results) {
    return children(results.resolve('csv'))
        .findAll { sheet -> sheet.extension == 'csv' }
        .collectMany { sheet -> sheet.splitCsv(header: true) }
        .findAll { row -> row.sex in ['XX', 'XY'] }
        .collectEntries { row -> [row.sample, row.sex] }
}

def matching(root, caller, id, pattern) {
    return children(root.resolve(caller).resolve(id)).findAll { path -> path.name ==~ pattern }
}

def children(folder) {
    return folder.isDirectory() ? folder.list().sort().collect { name -> folder.resolve(name) } : []
}
