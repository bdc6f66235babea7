include { TUMORTRACER_CALLTOFEATURES } from '../../../modules/local/tumortracer/calltofeatures/main'
include { TUMORTRACER_CNTOGENES } from '../../../modules/local/tumortracer/cntogenes/main'
include { TUMORTRACER_EXPRTOFEATURES } from '../../../modules/local/tumortracer/exprtofeatures/main'

// Tumours go in batches, so that one start of Python serves many.
workflow TUMORTRACER_FEATURES {
    take:
    ch_calls // [ meta, file or files ]
    ch_segments // [ meta, file ]
    ch_expression // [ meta, file ]
    ch_reference // [ meta, fasta, index ], or an empty channel
    settings // map of build, assay, spectrum and batch_size, each optional

    main:
    ch_batches = ch_calls
        .map { meta, files -> ['calls', meta, files] }
        .mix(ch_segments.map { meta, files -> ['segments', meta, files] })
        .mix(ch_expression.map { meta, files -> ['expression', meta, files] })
        .filter { entry -> [entry[2]].flatten().any() }
        .toList()
        .flatMap { entries -> makeBatches(entries, settings) }

    TUMORTRACER_CALLTOFEATURES(
        ch_batches.map { batch -> moduleInput(batch, 'calls', ['id', 'tumor_column', 'assay']) }.filter { input -> input[1] as Boolean },
        ch_reference.toList().map { references -> references ? references[0] : [[:], [], []] },
        settings.spectrum ?: [],
        settings.build ?: [],
    )
    TUMORTRACER_CNTOGENES(
        ch_batches.map { batch -> moduleInput(batch, 'segments', ['id', 'assay']) }.filter { input -> input[1] as Boolean },
        settings.build ?: [],
    )
    TUMORTRACER_EXPRTOFEATURES(
        ch_batches.map { batch -> moduleInput(batch, 'expression', ['id']).take(3) }.filter { input -> input[1] as Boolean }
    )

    // Knowing how many tables a batch has lets it go on without waiting for the others.
    ch_features = TUMORTRACER_CALLTOFEATURES.out.features
        .mix(TUMORTRACER_CNTOGENES.out.features, TUMORTRACER_EXPRTOFEATURES.out.features)
        .combine(ch_batches.map { batch -> [[id: batch.id], batch] }, by: 0)
        .map { meta, table, batch ->
            def count = ['calls', 'segments', 'expression'].count { kind -> batch.tumours.any { tumour -> tumour[kind] } }
            [groupKey(meta.id, count as Integer), table, batch.tumours.collect { tumour -> tumour.subMap(['id', 'sex']) }]
        }
        .groupTuple()
        .map { id, tables, samples -> [[id: id.toString()], tables.sort(false) { table -> table.name }, samples[0]] }

    ch_version = TUMORTRACER_CALLTOFEATURES.out.versions_tumortracer
        .mix(TUMORTRACER_CNTOGENES.out.versions_tumortracer, TUMORTRACER_EXPRTOFEATURES.out.versions_tumortracer)
        .first()

    emit:
    features = ch_features // [ meta, feature tables, samples ] for each batch
    tool_version = ch_version // [ process, tool, version ]
}

// `entries` are [kind, meta, files]. Returns a map for each batch: id, assay_file and tumours.
def makeBatches(entries, settings) {
    def tumours = entries
        .groupBy { entry -> entry[1].id.toString().trim().replaceAll(/\s+/, ' ') }
        .collect { id, own -> joinEntries(id, own, settings.assay) }
    // A task stages one assay file, so tumours with different ones never share a batch.
    return tumours
        .groupBy { tumour -> tumour.assay_file }
        .collectMany { assay_file, group ->
            def name = assay_file ? "batch_${assay_file.toUriString().md5().take(8)}_" : 'batch_'
            splitByHash(group, (settings.batch_size ?: 100) as Integer, '').collect { bits, members ->
                [id: "${name}1${bits}".toString(), assay_file: assay_file ?: [], tumours: members]
            }
        }
}

def joinEntries(id, entries, default_assay) {
    def facts = ['sex', 'assay', 'tumor_column'].collectEntries { key ->
        def values = entries.collect { entry -> entry[1][key] }.findAll().unique()
        if (values.size() > 1) {
            error("Sample '${id}' is given more than one ${key}: ${values.join(', ')}")
        }
        [key, values.find()]
    }
    def files = ['calls', 'segments', 'expression'].collectEntries { kind ->
        def paths = entries.findAll { entry -> entry[0] == kind }.collect { entry -> entry[2] }
        [kind, paths.flatten().findAll().unique().sort { path -> [path.name, path].join('/') }]
    }
    def assay = facts.assay ?: default_assay
    return [
        id: id,
        hash: new BigInteger('1' + id.md5(), 16).toString(2).drop(1),
        sex: facts.sex ?: '',
        tumor_column: facts.tumor_column ?: '',
        assay: assay instanceof Path ? '' : assay ?: '',
        assay_file: assay instanceof Path ? assay : null,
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
def moduleInput(batch, kind, keys) {
    return [
        [id: batch.id],
        batch.tumours.collectMany { tumour -> tumour[kind] },
        batch.tumours.collectMany { tumour -> [tumour.subMap(keys)] * tumour[kind].size() },
        batch.assay_file,
    ]
}
