# Learn byte-pair encoding.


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
        stage="text.vocabulary:learn_vocabulary",
        store=STORE,
        settings=experiment.subwords.model_dump(),
    script:
        STAGE
