# Choose the model to ship, and report on all systems.

from mtadapt.config.corpora import RESERVED_NAMES


rule ship:
    input:
        models=lambda w: [models_of(name, w.domain)[0] for name in single_networks_of(w.domain)],
        translations=lambda w: translations(f"{w.domain}/dev", single_networks_of(w.domain)),
        reference=results("{domain}/dev/reference.txt"),
    output:
        model=directory(results("{domain}/model")),
        choice=results("{domain}/shipped.txt"),
    log:
        log_file("{domain}/ship"),
    wildcard_constraints:
        domain="|".join(REPORTED),
    conda:
        ENVIRONMENT
    params:
        stage="report.shipping:ship",
        searches=lambda w: {name: search_of(name) for name in single_networks_of(w.domain)},
        language=experiment.languages.target,
    script:
        STAGE


rule import_outside_system:
    input:
        file=outside_file,
        scored=results("{domain}/test/source.txt"),
        original=lambda w: fetched(w.domain, "test"),
    output:
        translation=results("{domain}/test/{system}.txt"),
    log:
        log_file("{domain}/import-{system}"),
    wildcard_constraints:
        system=rf"(?!(?:{'|'.join(RESERVED_NAMES)})\.txt)\w[\w.-]*",
    priority: 1
    conda:
        ENVIRONMENT
    params:
        stage="report.outside:import_translation",
        digests=lambda w: digests([outside_file(w)]),
    script:
        STAGE


rule report:
    input:
        results("{domain}/model"),
        provenance_files,
        unpack(report_inputs),
        source=results("{domain}/test/source.txt"),
        choice=results("{domain}/shipped.txt"),
    output:
        report=results("{domain}/report.tsv"),
        page=report(
            results("{domain}/report.html"), category="Domains", labels={"domain": "{domain}"}
        ),
        digest=results("{domain}/report.txt"),
    log:
        log_file("{domain}/report"),
    wildcard_constraints:
        domain="|".join(REPORTED),
    conda:
        ENVIRONMENT
    threads: CORES
    params:
        stage="report.writing:write_report",
        domain=lambda w: w.domain,
        language=experiment.languages.target,
        guides=lambda w: {
            n: experiment.selection.guide for n in systems_of(w.domain) if SYSTEMS[n].is_tuned
        },
        has_own_dev=lambda w: bool(setting(w.domain, "dev")),
        provenance=provenance,
        digests=lambda w: digests(thesaurus()),
    script:
        STAGE


rule summary:
    input:
        reports=expand(results("{domain}/report.tsv"), domain=REPORTED),
    output:
        summary=results("summary.tsv"),
        page=report(results("summary.html"), category="Summary"),
    log:
        log_file("summary"),
    conda:
        ENVIRONMENT
    params:
        stage="report.writing:write_summary",
    script:
        STAGE
