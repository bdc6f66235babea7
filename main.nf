#!/usr/bin/env nextflow

include { TUMORTRACER ; modelInput ; showWarnings } from './subworkflows/tissueoforigin/tumortracer/main'
include { TUMORTRACER_FEATURES ; indexesBeside ; inputKinds } from './subworkflows/tissueoforigin/tumortracer_features/main'
include { TUMORTRACER_TRAIN } from './modules/tissueoforigin/tumortracer/train/main'
include { TUMORTRACER_ADAPT } from './modules/tissueoforigin/tumortracer/adapt/main'
include { TUMORTRACER_EVALUATE } from './modules/tissueoforigin/tumortracer/evaluate/main'
include { checkParameters ; helpText ; isSet } from './subworkflows/pipeline/parameters'
include { buildOf ; checkedNameOrFile } from './subworkflows/pipeline/paths'
include { readSampleSheet } from './subworkflows/pipeline/sample_sheet'
include { readSarekResults } from './subworkflows/pipeline/sarek'

workflow {
    if (isSet(params.help)) {
        log.info(helpText())
    }
    else {
        checkParameters(params)
        PIPELINE()
    }
}

workflow PIPELINE {
    sheet = optionalFile(params.input)
    fasta = optionalFile(params.fasta)
    entries = sheet
        ? readSampleSheet(sheet, inputKinds(), params.spectrum as Boolean, params.assay)
        : readSarekResults(optionalFile(params.sarek_results))
    settings = [
        build: params.build ?: (fasta ? buildOf(fasta) : null),
        assay: checkedNameOrFile('assay', params.assay),
        model: checkedNameOrFile('model', params.model),
        spectrum: optionalFile(params.spectrum),
        germline_resource: optionalFile(params.germline_resource),
        batch_size: params.batch_size,
        alterations: channel.fromList(ofKind(entries, 'alterations')),
    ]
    if (!settings.build && entries.any { entry -> entry[0] == 'segments' }) {
        error('Segments do not show their genome build: give --build GRCh37 or --build GRCh38, or a --fasta with its .fai index')
    }

    log.info(inventory(entries))

    ch_calls = channel.fromList(ofKind(entries, 'calls'))
    ch_segments = channel.fromList(ofKind(entries, 'segments'))
    ch_expression = channel.fromList(ofKind(entries, 'expression'))
    ch_fusions = channel.fromList(ofKind(entries, 'fusions'))
    ch_reference = fasta ? channel.of([[id: 'reference'], fasta, indexesBeside(fasta, ['fai', 'gzi'])]) : channel.empty()

    if (isSet(params.train) || isSet(params.adapt)) {
        TUMORTRACER_FEATURES(ch_calls, ch_segments, ch_expression, ch_fusions, ch_reference, settings)
        ch_labelled = TUMORTRACER_FEATURES.out.features
            .flatMap { _meta, tables, _samples -> tables }
            .collect(sort: { table -> table.name })
            .map { tables -> [[id: isSet(params.train) ? 'trained' : 'adapted'], tables, sheet] }
        if (isSet(params.train)) {
            ch_held_out = TUMORTRACER_TRAIN(ch_labelled).held_out
        }
        else {
            ch_held_out = TUMORTRACER_ADAPT(ch_labelled, modelInput(settings.model)).held_out
        }
        TUMORTRACER_EVALUATE(ch_held_out.map { meta, held_out -> [meta, held_out, sheet] })
        showWarnings(TUMORTRACER_FEATURES.out.features.mix(ch_held_out, TUMORTRACER_EVALUATE.out.evaluation))
        ch_version = TUMORTRACER_FEATURES.out.tool_version
    }
    else {
        TUMORTRACER(ch_calls, ch_segments, ch_expression, ch_fusions, ch_reference, settings)
        ch_version = TUMORTRACER.out.tool_version
    }

    ch_version
        .map { _process, tool, version -> "${tool}: ${version}\nnextflow: ${workflow.nextflow.version}\n".toString() }
        .collectFile(name: 'versions.yml', storeDir: "${params.outdir}/pipeline_info")
}

def optionalFile(value) {
    return value ? file(value.toString(), glob: false) : null
}

def ofKind(entries, kind) {
    return entries.findAll { entry -> entry[0] == kind }.collect { entry -> entry.drop(1) }
}

// Shows at once if a misspelt column or a missing folder left a kind of input out.
def inventory(entries) {
    def counts = inputKinds().collect { kind ->
        def ids = entries.findAll { entry -> entry[0] == kind && entry[2] }.collect { entry -> entry[1].id }
        "${ids.toSet().size()} with ${kind}"
    }
    return "Tumours: ${counts.join(', ')}"
}
