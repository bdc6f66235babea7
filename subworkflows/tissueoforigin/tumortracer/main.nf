include { TUMORTRACER_FEATURES } from '../tumortracer_features/main'
include { TUMORTRACER_PREDICT } from '../../../modules/tissueoforigin/tumortracer/predict/main'
include { TUMORTRACER_MERGE } from '../../../modules/tissueoforigin/tumortracer/merge/main'

workflow TUMORTRACER {
    take:
    ch_calls // [ meta, file or files ]
    ch_segments // [ meta, file or files ]
    ch_expression // [ meta, file ]
    ch_fusions // [ meta, file or files ]
    ch_reference // [ meta, fasta, index ], or an empty channel
    settings // map of build, assay, spectrum, germline_resource, model, batch_size and a channel of alterations, each optional

    main:
    TUMORTRACER_FEATURES(ch_calls, ch_segments, ch_expression, ch_fusions, ch_reference, settings)
    TUMORTRACER_PREDICT(TUMORTRACER_FEATURES.out.features, modelInput(settings.model))
    showWarnings(TUMORTRACER_FEATURES.out.features.mix(TUMORTRACER_PREDICT.out.predictions))
    TUMORTRACER_MERGE(
        TUMORTRACER_PREDICT.out.report
            .map { _meta, report -> report }
            .collect(sort: { report -> report.name })
            .map { reports -> [[id: 'tumortracer'], reports] }
    )

    emit:
    predictions = TUMORTRACER_MERGE.out.predictions // [ meta, predictions.tsv ]
    report = TUMORTRACER_MERGE.out.report // [ meta, folder of pages ]
    multiqc = TUMORTRACER_MERGE.out.multiqc // [ meta, tumortracer_mqc.json ]
    features = TUMORTRACER_FEATURES.out.features // [ meta, feature tables, samples ] for each batch
    tool_version = TUMORTRACER_MERGE.out.versions_tumortracer // [ process, tool, version ]
}

// Nextflow shows a task's messages only if it fails. Each item starts [meta, a task's file or files].
def showWarnings(ch_outputs) {
    ch_outputs
        .flatMap { item -> [item[1]].flatten().collect { output -> output.resolveSibling('.command.err') } }
        .flatMap { messages -> messages.exists() ? messages.getText('UTF-8').readLines() : [] }
        .filter { line -> line.startsWith('Warning: ') }
        .unique()
        .subscribe { line -> log.warn(line - 'Warning: ') }
}

// A model as the modules take it: [name, file].
def modelInput(model) {
    return model instanceof Path ? [[], model] : [model ?: [], []]
}
