# Translate a set with a system.


rule translate:
    input:
        models=lambda w: plan[w.owner].models(w.system),
        source=lambda w: paths.source(w.owner, w.set),
    output:
        translation=paths.translation("{owner}", "{set}", "{system}"),
        details=paths.details("{owner}", "{set}", "{system}"),
    log:
        paths.log("{owner}/translate-{set}-{system}"),
    wildcard_constraints:
        system=one_of(system.name for system in plan.systems),
    conda:
        ENVIRONMENT
    threads: machine.job_threads
    resources:
        gpu=lambda w: 0 if plan[w.owner].systems[w.system].is_phrase_based else machine.search_gpus,
    params:
        stage=stages.translate,
        search=lambda w: plan[w.owner].search(w.system),
    script:
        STAGE
