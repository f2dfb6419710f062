# Translate a set with a system.


rule translate:
    input:
        models=lambda w: models_of(w.system, w.owner),
        source=source_of,
    output:
        translation=results("{owner}/{set}/{system}.txt"),
    log:
        log_file("{owner}/translate-{set}-{system}"),
    wildcard_constraints:
        system="|".join(name.replace("+", "[+]") for name in SYSTEMS),
    conda:
        ENVIRONMENT
    threads: JOB_THREADS
    resources:
        gpu=lambda w: SEARCH_GPUS if SYSTEMS[w.system].is_neural else 0,
    params:
        stage="engine.corpora:translate_file",
        store=STORE,
        search=lambda w: search_of(w.system),
    script:
        STAGE
