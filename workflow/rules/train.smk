# Train the general models.


rule learn_subwords:
    input:
        corpus=paths.bitext("general/train"),
    output:
        subwords=paths.file("general/subwords.json"),
    log:
        paths.log("general/subwords"),
    conda:
        ENVIRONMENT
    # Claiming every core makes this job, and so all training, wait for the checks of the input.
    threads: machine.cores
    params:
        stage=stages.learn_subwords,
        settings=experiment.subwords.model_dump(),
    script:
        STAGE


rule train:
    input:
        subwords=paths.file("general/subwords.json"),
        train=paths.bitext("general/train"),
        dev=paths.bitext("general/dev"),
    output:
        model=directory(paths.model("general", "{member}")),
        curve=paths.curve("general", "{member}"),
    log:
        paths.log("general/train-{member}"),
    wildcard_constraints:
        member=one_of(general.trained),
    conda:
        ENVIRONMENT
    threads: machine.training_threads
    resources:
        gpu=machine.training_gpus,
    params:
        stage=stages.train,
        languages=experiment.languages.model_dump(),
        network=experiment.network.model_dump(),
        settings=experiment.training.model_dump(),
        seed=lambda w: general.seed(w.member),
    script:
        STAGE


rule train_phrase:
    input:
        # Only so that it waits, as the networks do, for the checks of the input.
        ancient(paths.file("general/subwords.json") if general.trained else general.model),
        train=paths.bitext("general/train"),
        dev=paths.bitext("general/dev"),
    output:
        model=directory(paths.model("general", "phrase")),
    log:
        paths.log("general/train-phrase"),
    conda:
        ENVIRONMENT
    threads: machine.job_threads
    params:
        stage=stages.train_phrase,
        languages=experiment.languages.model_dump(),
        max_words=experiment.phrase.max_words,
    script:
        STAGE
