# Choose the model to ship, and report on all systems.

from mtadapt.pipeline import reporting
from mtadapt.pipeline.sources import digests


rule ship:
    input:
        paths.file("{domain}/.checked"),
        unpack(lambda w: reporting.ship_inputs(plan[w.domain])),
    output:
        model=directory(paths.file("{domain}/model")),
        choice=paths.file("{domain}/shipped.txt"),
    log:
        paths.log("{domain}/ship"),
    wildcard_constraints:
        domain=one_of(plan.reported),
    conda:
        ENVIRONMENT
    params:
        stage=stages.ship,
        searches=lambda w: {
            n: plan[w.domain].search(n) for n in reporting.candidates(plan[w.domain])
        },
        tuned=lambda w: reporting.tuned(plan[w.domain]),
        language=experiment.languages.target,
    script:
        STAGE


rule import_outside_system:
    input:
        scored=paths.source("{domain}", "test"),
        original=lambda w: sources.fetched(w.domain, "test"),
    output:
        translation=paths.translation("{domain}", "test", "{system}"),
    log:
        paths.log("{domain}/import-{system}"),
    wildcard_constraints:
        system=one_of(plan.outside_systems),
    priority: 3
    conda:
        ENVIRONMENT
    params:
        stage=stages.import_translation,
        file=plainly(lambda w: reporting.outside_file(plan[w.domain], w.system)),
        digests=plainly(lambda w: digests(reporting.outside_file(plan[w.domain], w.system))),
    script:
        STAGE


rule report:
    input:
        paths.file("{domain}/.checked"),
        lambda w: reporting.provenance_files(plan[w.domain]),
        unpack(lambda w: reporting.report_inputs(plan[w.domain])),
        model=paths.file("{domain}/model"),
        choice=paths.file("{domain}/shipped.txt"),
    output:
        report=paths.file("{domain}/report.tsv"),
        page=report(
            paths.file("{domain}/report.html"), category="Domains", labels={"domain": "{domain}"}
        ),
        digest=paths.file("{domain}/report.txt"),
    log:
        paths.log("{domain}/report"),
    wildcard_constraints:
        domain=one_of(plan.reported),
    conda:
        ENVIRONMENT
    threads: machine.cores
    params:
        stage=stages.report,
        domain="{domain}",
        languages=experiment.languages.model_dump(),
        systems=lambda w: list(plan[w.domain].systems),
        guides=lambda w: reporting.guides(plan[w.domain]),
        has_own_dev=lambda w: plan[w.domain].has_dev,
        provenance=lambda w: reporting.provenance(plan[w.domain]),
        synonyms=plainly(lambda w: reporting.thesaurus(plan[w.domain])),
        digests=plainly(lambda w: digests(reporting.thesaurus(plan[w.domain]))),
    script:
        STAGE


rule summary:
    input:
        reports=[paths.file(f"{domain}/report.tsv") for domain in plan.reported],
    output:
        summary=paths.file("summary.tsv"),
        page=report(paths.file("summary.html"), category="Summary"),
    log:
        paths.log("summary"),
    conda:
        ENVIRONMENT
    params:
        stage=stages.summary,
    script:
        STAGE
