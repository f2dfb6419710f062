# A network of our own that learns to reverse a pretrained model's translations.


use rule mix as mix_reverse with:
    input:
        translated=round_pairs("{domain}", 1),
        general=bitext("general/train"),
        held_out=held_out("{domain}"),
    output:
        pairs=bitext("{domain}/reverse"),
        counts=results("{domain}/reverse/counts.tsv"),
    log:
        log_file("{domain}/mix-reverse"),


use rule learn_subwords as learn_reverse_subwords with:
    input:
        corpus=bitext("{domain}/reverse")[::-1],
    output:
        subwords=results("{domain}/reverse/subwords.json"),
    log:
        log_file("{domain}/subwords-reverse"),
    priority: 1
    threads: 1


use rule train as train_reverse with:
    input:
        subwords=results("{domain}/reverse/subwords.json"),
        train=bitext("{domain}/reverse")[::-1],
        dev=bitext("{domain}/dev")[::-1],
    output:
        model=directory(domain_model("{domain}", "reverse")),
        curve=results("{domain}/curves/reverse.tsv"),
    log:
        log_file("{domain}/train-reverse"),
    priority: 1
    threads: JOB_THREADS
    params:
        stage="models.neural.training:train_model",
        store=STORE,
        languages=language_pair(is_reversed=True),
        network=experiment.network.model_dump(),
        settings=experiment.training.model_dump(),
        seed=experiment.ensemble.seed,
