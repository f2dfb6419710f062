# Train the general models.


rule train:
    input:
        subwords=results("general/subwords.json"),
        train=bitext("general/train"),
        dev=bitext("general/dev"),
    output:
        model=directory(general_model("{member}")),
        curve=results("general/curves/{member}.tsv"),
    log:
        log_file("general/train-{member}"),
    conda:
        ENVIRONMENT
    threads: TRAINING_THREADS
    resources:
        gpu=TRAINING_GPUS,
    params:
        stage="models.neural.training:train_model",
        store=STORE,
        languages=experiment.languages.model_dump(),
        network=experiment.network.model_dump(),
        settings=experiment.training.model_dump(),
        seed=seed_of,
    script:
        STAGE


rule train_phrase:
    input:
        # Only so that it waits, as the networks do, for the checks of the input.
        ancient(general_model(1) if PRETRAINED else results("general/subwords.json")),
        train=bitext("general/train"),
        dev=bitext("general/dev"),
    output:
        model=directory(general_model("phrase")),
    log:
        log_file("general/train-phrase"),
    conda:
        ENVIRONMENT
    threads: JOB_THREADS
    params:
        stage="models.phrase.training:train_phrase_model",
        store=STORE,
        languages=experiment.languages.model_dump(),
        max_words=experiment.phrase.max_words,
    script:
        STAGE
