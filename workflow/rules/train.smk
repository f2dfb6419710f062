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


use rule train as train_reverse with:
    input:
        subwords=results("general/subwords.json"),
        train=tokens("general/train")[::-1],
        dev=tokens("general/dev")[::-1],
    output:
        model=directory(general_model("reverse")),
        curve=results("general/curves/reverse.tsv"),
    log:
        log_file("general/train-reverse"),
    params:
        stage="neural.training:train_model",
        languages={"source": experiment.languages.target, "target": experiment.languages.source},
        network=experiment.network.model_dump(),
        settings=experiment.training.model_dump(),
        seed=experiment.ensemble.seed,
