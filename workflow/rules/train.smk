# Train the general models.


rule train:
    input:
        subwords=results("general/subwords.json"),
        train=tokens("general/train"),
        dev=tokens("general/dev"),
    output:
        model=directory(general_model("{member}")),
        curve=results("general/curves/{member}.tsv"),
    log:
        log_file("general/train-{member}"),
    conda:
        ENVIRONMENT
    threads: MEMBER_THREADS
    params:
        stage="neural.training:train_model",
        languages=experiment.languages.model_dump(),
        network=experiment.network.model_dump(),
        settings=experiment.training.model_dump(),
        seed=seed_of,
    script:
        STAGE
