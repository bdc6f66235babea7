include { TUMORTRACER_CALLTOFEATURES } from '../../../modules/tissueoforigin/tumortracer/calltofeatures/main'
include { TUMORTRACER_CNTOGENES } from '../../../modules/tissueoforigin/tumortracer/cntogenes/main'
include { TUMORTRACER_EXPRTOFEATURES } from '../../../modules/tissueoforigin/tumortracer/exprtofeatures/main'
include { TUMORTRACER_FUSIONSTOFEATURES } from '../../../modules/tissueoforigin/tumortracer/fusionstofeatures/main'
include { TUMORTRACER_ALTERATIONSTOFEATURES } from '../../../modules/tissueoforigin/tumortracer/alterationstofeatures/main'

// Tumours go in batches, so that one start of Python serves many.
workflow TUMORTRACER_FEATURES {
    take:
    ch_calls // [ meta, file or files ]
    ch_segments // [ meta, file or files ]
    ch_expression // [ meta, file ]
    ch_fusions // [ meta, file or files ]
    ch_reference // [ meta, fasta, index ], or an empty channel
    settings // map of build, assay, spectrum, germline_resource, batch_size and a channel of alterations, each optional

    main:
    ch_batches = ch_calls
        .map { meta, files -> ['calls', meta, files] }
        .mix(ch_segments.map { meta, files -> ['segments', meta, files] })
        .mix(ch_expression.map { meta, files -> ['expression', meta, files] })
        .mix(ch_fusions.map { meta, files -> ['fusions', meta, files] })
        .mix(settings.getOrDefault('alterations', channel.empty()).map { meta, files -> ['alterations', meta, files] })
        .toList()
        .flatMap { entries -> makeBatches(entries, settings) }

    TUMORTRACER_CALLTOFEATURES(
        ch_batches.map { batch -> moduleInput(batch, 'calls') }.filter { input -> input[2] as Boolean },
        ch_reference.toList().map { references -> references ? references[0] : [[:], [], []] },
        settings.spectrum ?: [],
        settings.build ?: [],
        settings.germline_resource ? [[id: 'germline'], settings.germline_resource, indexesBeside(settings.germline_resource, ['tbi', 'csi'])] : [[:], [], []],
    )
    TUMORTRACER_CNTOGENES(
        ch_batches.map { batch -> moduleInput(batch, 'segments') }.filter { input -> input[2] as Boolean },
        settings.build ?: [],
    )
    TUMORTRACER_EXPRTOFEATURES(
        ch_batches.map { batch -> moduleInput(batch, 'expression').take(3) }.filter { input -> input[2] as Boolean }
    )
    TUMORTRACER_FUSIONSTOFEATURES(
        ch_batches.map { batch -> moduleInput(batch, 'fusions') + [batch.cohorts.fusions] }.filter { input -> input[2] as Boolean },
        settings.build ?: [],
    )
    TUMORTRACER_ALTERATIONSTOFEATURES(
        ch_batches.map { batch -> moduleInput(batch, 'alterations') + [batch.cohorts.alterations] }.filter { input -> input[2] as Boolean },
        settings.build ?: [],
    )

    // Knowing how many tables a batch has lets it go on without waiting for the others.
    ch_features = TUMORTRACER_CALLTOFEATURES.out.features
        .mix(TUMORTRACER_CNTOGENES.out.features, TUMORTRACER_EXPRTOFEATURES.out.features, TUMORTRACER_FUSIONSTOFEATURES.out.features, TUMORTRACER_ALTERATIONSTOFEATURES.out.features)
        .combine(ch_batches.map { batch -> [[id: batch.id], batch] }, by: 0)
        .map { meta, table, batch ->
            def count = inputKinds().count { kind -> moduleInput(batch, kind)[2] }
            [groupKey(meta.id, count as Integer), table, batch.tumours.collect { tumour -> tumour.context }]
        }
        .groupTuple()
        .map { id, tables, samples -> [[id: id.toString()], tables.sort(false) { table -> table.name }, samples[0]] }

    ch_version = TUMORTRACER_CALLTOFEATURES.out.versions_tumortracer
        .mix(TUMORTRACER_CNTOGENES.out.versions_tumortracer, TUMORTRACER_EXPRTOFEATURES.out.versions_tumortracer, TUMORTRACER_FUSIONSTOFEATURES.out.versions_tumortracer, TUMORTRACER_ALTERATIONSTOFEATURES.out.versions_tumortracer)
        .first()

    emit:
    features = ch_features // [ meta, feature tables, samples ] for each batch
    tool_version = ch_version // [ process, tool, version ]
}

def inputKinds() {
    return ['calls', 'segments', 'expression', 'fusions', 'alterations']
}

// What `meta` may say of the patient, besides the sex.
def clinicalKeys() {
    return ['biopsy_site', 'age', 'histology', 'excluded_sites', 'stains', 'patient']
}

def isGenome(assay) {
    return assay.toString().equalsIgnoreCase('genome')
}

def indexesBeside(path, endings) {
    return endings.collect { ending -> path.resolveSibling("${path.name}.${ending}") }.findAll { index -> index.exists() }
}

// `entries` are [kind, meta, files]. Returns a map for each batch.
def makeBatches(entries, settings) {
    def tumours = entries
        .groupBy { entry -> entry[1].id.toString().trim().replaceAll(/\s+/, ' ') }
        .collect { id, own -> joinEntries(id, own, settings) }
        .findAll { tumour -> tumour.only_spectrum || inputKinds().any { kind -> tumour[kind] } }
    // A cohort's table of these shows by silence who has none, so a batch must know who else it covers.
    def covered = ['fusions', 'alterations'].collectEntries { kind ->
        [kind, tumours.collectMany { tumour -> tumour[kind].collect { path -> [path, tumour.id] } }.groupBy { pair -> pair[0] }]
    }
    // A task stages one assay file, so tumours with different ones never share a batch.
    return tumours
        .groupBy { tumour -> tumour.assay_file }
        .collectMany { assay_file, group ->
            def name = assay_file ? "batch_${assay_file.toUriString().md5().take(8)}_" : 'batch_'
            splitByHash(group, (settings.batch_size ?: 100) as Integer, '').collect { bits, members ->
                def cohorts = covered.collectEntries { kind, by_path ->
                    def pairs = members.collectMany { tumour -> tumour[kind] }.toSet().collectMany { path -> by_path[path] }
                    [kind, pairs.collect { pair -> pair[1] }.toSet().sort()]
                }
                [id: "${name}1${bits}".toString(), assay_file: assay_file ?: [], tumours: members, cohorts: cohorts]
            }
        }
}

def joinEntries(id, entries, settings) {
    def facts = (['sex', 'assay', 'tumor_column'] + clinicalKeys()).collectEntries { key ->
        def values = entries.collect { entry -> entry[1][key] }.findAll().unique()
        if (values.size() > 1) {
            error("Sample '${id}' is given more than one ${key}: ${values.join(', ')}")
        }
        [key, values.find()]
    }
    def files = inputKinds().collectEntries { kind ->
        def paths = entries.findAll { entry -> entry[0] == kind }.collect { entry -> entry[2] }
        [kind, paths.flatten().findAll().unique().sort { path -> [path.name, path].join('/') }]
    }
    def columns = entries.collectEntries { entry -> entry[1].columns ?: [:] }
    def assay = facts.assay ?: settings.assay
    return [
        id: id,
        hash: new BigInteger('1' + id.md5(), 16).toString(2).drop(1),
        context: [id: id, sex: facts.sex ?: ''] + (facts.subMap(clinicalKeys()) + [columns: columns]).findAll { _key, value -> value },
        tumor_column: facts.tumor_column ?: '',
        assay: assay instanceof Path ? '' : assay ?: '',
        assay_file: assay instanceof Path ? assay : null,
        only_spectrum: settings.spectrum && !files.calls && isGenome(assay),
    ] + files
}

// Halves a group by the next bit of each name's hash until it fits. A batch therefore depends on
// neither the order of the tumours nor the other batches, and -resume can reuse those.
def splitByHash(tumours, size, bits) {
    if (tumours.size() <= size) {
        return [(bits): tumours.sort(false) { tumour -> tumour.id }]
    }
    return tumours
        .groupBy { tumour -> tumour.hash.take(bits.size() + 1) }
        .collectEntries { longer, half -> splitByHash(half, size, longer) }
}

// What a feature module takes for one kind of input: [meta, files, samples, assay file].
def moduleInput(batch, kind) {
    def keys = ['id', 'tumor_column', 'assay']
    def genomes = batch.tumours.findAll { tumour -> kind == 'calls' && tumour.only_spectrum }
    return [
        [id: batch.id],
        batch.tumours.collectMany { tumour -> tumour[kind] },
        batch.tumours.collectMany { tumour -> [tumour.subMap(keys)] * tumour[kind].size() } + genomes.collect { tumour -> tumour.subMap(keys + 'only_spectrum') },
        batch.assay_file,
    ]
}
