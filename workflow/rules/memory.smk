# What is made of a domain's memory of real pairs.

from mtadapt.pipeline import joining


rule add_corrections:
    input:
        memory=paths.bitext("{domain}/memory"),
        held_out=lambda w: plan[w.domain].held_out,
    output:
        pairs=paths.bitext("{domain}/corrected"),
    log:
        paths.log("{domain}/add-corrections"),
    priority: 2
    conda:
        ENVIRONMENT
    params:
        stage=stages.add_corrections,
        # Their log is no input, as a server may add to it at any time.
        domain_folder=lambda w: paths.file(w.domain),
        digests=lambda w: plan[w.domain].corrections_digest,
    script:
        STAGE


rule train_memory_phrases:
    input:
        unpack(lambda w: joining.memory_phrase_inputs(plan[w.domain])),
        memory=lambda w: plan[w.domain].real_pairs,
        held_out=paths.scored("general"),
    output:
        model=directory(paths.model("{domain}", "phrase+memory")),
    log:
        paths.log("{domain}/train-phrase+memory"),
    priority: 2
    conda:
        ENVIRONMENT
    threads: machine.adapting_threads
    params:
        stage=stages.train_memory_phrases,
        cleaning=experiment.cleaning.model_dump(),
        languages=experiment.languages.model_dump(),
        news=lambda w: joining.news(plan[w.domain], "phrase+memory"),
    script:
        STAGE


use rule mix_pool as pool_memory with:
    input:
        parts=[paths.file("{domain}/memory/{side}.txt")],
    output:
        pool=paths.file("{domain}/pool/{side}.txt"),
        counts=paths.file("{domain}/pool/{side}.counts.tsv"),
    log:
        paths.log("{domain}/pool-{side}"),
    priority: 1
    params:
        stage=stages.pool_memory,
        name="memory.{side}",
        cleaning=experiment.cleaning.model_dump(),


rule mix_memory:
    input:
        unpack(lambda w: present(general=general.pairs(w.domain))),
        memory=lambda w: plan[w.domain].real_pairs,
        held_out=paths.scored("general"),
    output:
        pairs=paths.bitext("{domain}/adapted+memory"),
    log:
        paths.log("{domain}/mix-memory"),
    priority: 1
    conda:
        ENVIRONMENT
    params:
        stage=stages.mix_memory,
        cleaning=experiment.cleaning.model_dump(),
    script:
        STAGE


use rule mix_memory as clean_memory with:
    output:
        pairs=paths.bitext("{domain}/nmt+memory"),
    log:
        paths.log("{domain}/clean-memory"),
    params:
        stage=stages.mix_memory,
        cleaning=experiment.cleaning.model_dump(),
        copies=1,


use rule learn_subwords as learn_memory_subwords with:
    input:
        corpus=paths.bitext("{domain}/nmt+memory"),
    output:
        subwords=paths.file("{domain}/nmt+memory/subwords.json"),
    log:
        paths.log("{domain}/subwords"),


use rule train as train_on_memory with:
    input:
        subwords=paths.file("{domain}/nmt+memory/subwords.json"),
        train=paths.bitext("{domain}/nmt+memory"),
        dev=paths.bitext("{domain}/dev"),
    output:
        model=directory(paths.model("{domain}", "nmt+memory")),
        curve=paths.curve("{domain}", "nmt+memory"),
    log:
        paths.log("{domain}/train-nmt+memory"),
    params:
        stage=stages.train,
        languages=experiment.languages.model_dump(),
        network=experiment.network.model_dump(),
        settings=experiment.training.model_dump(),
        seed=experiment.ensemble.seed,
