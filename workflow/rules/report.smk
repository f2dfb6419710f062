# Choose the model to ship, and report on all systems.


rule ship:
    input:
        models=lambda w: [models_of(name, w.domain)[0] for name in SINGLE_SYSTEMS],
        translations=translations("{domain}/dev", SINGLE_SYSTEMS),
        reference=results("{domain}/dev/reference.txt"),
    output:
        model=directory(results("{domain}/model")),
        choice=results("{domain}/shipped.txt"),
    log:
        log_file("{domain}/ship"),
    conda:
        ENVIRONMENT
    params:
        stage="evaluation.shipping:ship",
        systems=SINGLE_SYSTEMS,
        searches=[search_of(name) for name in SINGLE_SYSTEMS],
        language=experiment.languages.target,
    script:
        STAGE


rule report:
    input:
        results("{domain}/model"),
        test=translations("{domain}/test", ["reference", *REPORTED_SYSTEMS]),
        dev=translations("{domain}/dev", ["reference", *REPORTED_SYSTEMS]),
        general=general_translations,
        choice=results("{domain}/shipped.txt"),
    output:
        report=results("{domain}/report.tsv"),
    log:
        log_file("{domain}/report"),
    conda:
        ENVIRONMENT
    params:
        stage="evaluation.report:write_report",
        systems=REPORTED_SYSTEMS,
        guides=[
            experiment.selection.guide if SYSTEMS[n].is_tuned else "-" for n in REPORTED_SYSTEMS
        ],
        language=experiment.languages.target,
    script:
        STAGE
