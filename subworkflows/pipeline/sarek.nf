// Finds each tumour's calls, segments, fusions and sex in the results of nf-core/sarek.

include { stagingFault } from './paths'
include { columnOf ; jointTumours ; patientOf ; sarekSamples ; tumourOf } from './sarek_samples'

// Returns [kind, meta, file] for each file to use. A tumour keeps sarek's id, such as T_vs_N.
def readSarekResults(results) {
    def root = results.resolve('variant_calling')
    def folders = children(root).collectMany { caller -> children(caller).findAll { folder -> folder.isDirectory() } }
    def samples = sarekSamples(children(results.resolve('csv')), children(results.resolve('pipeline_info')))
    def mutect2 = folders.collectEntries { folder -> [folder.name, mutect2Calls(root, folder.name).find()] }
    def joint = jointTumours(mutect2, samples)

    def ids = folders.collect { folder -> folder.name }.unique() - ['joint_variant_calling']
    ids = (ids - joint.values().collect { tumour -> tumour.patient } + joint.keySet()).unique()
    ids += samples.findAll { name, facts -> facts.status == '1' && !ids.any { id -> tumourOf(id) == name } }.keySet()
    def normals = ids.findAll { id -> id.contains('_vs_') }.collect { id -> id.split('_vs_')[-1] }
    normals += samples.findAll { _name, facts -> facts.status == '0' }.keySet()

    def entries = ids.sort(false).collectMany { id ->
        def calls = joint[id] ? [joint[id].vcf] : sarekCalls(root, id)
        def segments = id in normals ? [] : sarekSegments(root, id, samples[id]?.status == '1' || calls)
        // Manta's calls without a normal hold germline variants.
        def fusions = calls || segments ? matching(root, 'manta', id, /.*\.manta\.somatic_sv\.vcf\.gz/) : []
        // TNscope's header does not mark the tumour's column.
        def column = calls.any { vcf -> vcf.name.endsWith('.tnscope.vcf.gz') } ? columnOf(id, calls[0]) : joint[id]?.column
        def meta = [id: id, sex: sexOf(id, joint[id]?.patient, samples), tumor_column: column]
        def is_paired_too = ids.any { other -> other.startsWith("${id}_vs_") }
        if (!calls && (segments || !(id in normals || is_paired_too))) {
            def callers = folders.findAll { folder -> folder.name == id }.collect { folder -> folder.parent.name }
            log.warn("${id} ${whyNoCalls(root, id, callers)}; ${segments ? "only its segments ${fusions ? 'and fusions ' : ''}are used" : 'it is left out'}")
        }
        [calls: calls, segments: segments, fusions: fusions].collectMany { kind, paths -> paths.collect { path -> [kind, meta, path] } }
    }
    if (!entries) {
        error("${root} holds no somatic results of Mutect2, Strelka, MuSE, TNscope, LoFreq, ASCAT, CNVkit or Control-FREEC")
    }
    entries.each { _kind, meta, path ->
        if (stagingFault(path)) {
            error("Sample '${meta.id}': ${path} ${stagingFault(path)}")
        }
    }
    def sexless = entries.findAll { entry -> !entry[1].sex }.collect { entry -> entry[1].id }.unique()
    if (sexless) {
        log.warn("Sarek's sheets give no sex for ${sexless.join(', ')}. To give it, put a CSV with the columns sample and sex (XX or XY) in ${results.resolve('csv')}")
    }
    return entries
}

def sexOf(id, joint_patient, samples) {
    def own = samples[tumourOf(id)]
    def patient = joint_patient ?: patientOf(id, samples)
    return own?.sex ?: samples.values().find { facts -> patient && facts.patient == patient && facts.sex }?.sex
}

def mutect2Calls(root, id) {
    return matching(root, 'mutect2', id, /.*\.mutect2\.filtered\.vcf\.gz/)
}

def whyNoCalls(root, id, callers) {
    if (matching(root, 'mutect2', id, /.*\.mutect2\.vcf\.gz/)) {
        return 'has only Mutect2 calls that were never filtered'
    }
    return callers
        ? "has no somatic calls of Mutect2, Strelka, MuSE, TNscope or LoFreq, only results of ${callers.join(', ')}"
        : "is a tumour in sarek's sheets, but has no results"
}

// One caller's calls only: the union of several would hold the false calls of them all.
def sarekCalls(root, id) {
    def strelka = matching(root, 'strelka', id, /.*\.strelka\.somatic_(snvs|indels)\.vcf\.gz/)
    if (strelka.size() == 1) {
        log.warn("${id} has only one of Strelka's two files, so it is not used")
    }
    return [
        mutect2Calls(root, id),
        strelka.size() == 2 ? strelka : [],
        matching(root, 'muse', id, /.*\.muse\.vcf\.gz/),
        matching(root, 'sentieon_tnscope', id, /.*\.tnscope\.vcf\.gz/),
        matching(root, 'lofreq', id, /.*\.lofreq\.vcf\.gz/),
    ].find() ?: []
}

def sarekSegments(root, id, is_known_tumour) {
    def ascat = hasFailedFit(root, id) ? [] : matching(root, 'ascat', id, /.*\.(segments|cnvs)\.txt/).reverse()
    // CNVkit also runs on normals, whose folders look like those of unpaired tumours.
    def is_tumour = is_known_tumour || id.contains('_vs_') || matching(root, 'cnvkit', id, /.*\.tumor_only\.call\.cns/) || matching(root, 'mutect2', id, /.*\.vcf\.gz/)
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

def matching(root, caller, id, pattern) {
    return children(root.resolve(caller).resolve(id)).findAll { path -> path.name ==~ pattern }
}

def children(folder) {
    return folder.isDirectory() ? folder.list().sort().collect { name -> folder.resolve(name) } : []
}
