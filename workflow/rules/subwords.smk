# Learn and apply joint byte-pair encoding.


rule learn_subwords:
    input:
        corpus=bitext("general/train"),
    output:
        subwords=results("general/subwords.json"),
    log:
        log_file("general/subwords"),
    conda:
        ENVIRONMENT
    # Claiming every core makes this job, and so all training, wait for the checks of the input.
    threads: CORES
    params:
        stage="text.subwords:learn_subwords",
        settings=experiment.subwords.model_dump(),
    script:
        STAGE


rule encode:
    input:
        corpus=lambda w: bitext(f"{w.owner}/{w.set}"),
        subwords=results("general/subwords.json"),
    output:
        tokens=tokens("{owner}/{set}"),
    log:
        log_file("{owner}/encode-{set}"),
    conda:
        ENVIRONMENT
    threads: threads_for_size
    params:
        stage="text.tokens:encode_corpus",
    script:
        STAGE
