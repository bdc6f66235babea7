include { TUMORTRACER_CALLTOFEATURES } from '../../../modules/local/tumortracer/calltofeatures/main'
include { TUMORTRACER_CNTOGENES } from '../../../modules/local/tumortracer/cntogenes/main'
include { TUMORTRACER_EXPRTOFEATURES } from '../../../modules/local/tumortracer/exprtofeatures/main'
include { makeBatches ; moduleInput } from './batches'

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

    emit:
    features = ch_features // [ meta, feature tables, samples ] for each batch
}
