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
    threads: lambda w: CORES if w.set == "selection" else MEMBER_THREADS
    params:
        stage="neural.translator:translate_file",
        search=lambda w: search_of(w.system),
    script:
        STAGE
