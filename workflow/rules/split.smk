# Clean, deduplicate and split.


rule split_general:
    input:
        fetched("general", "dev"),
        fetched("general", "test"),
        corpus=fetched("general", "train") or bitext("general/own"),
    output:
        train=bitext("general/train"),
        dev=bitext("general/dev"),
        test=bitext("general/test"),
        counts=results("general/counts.tsv"),
    log:
        log_file("general/split"),
    priority: 1
    conda:
        ENVIRONMENT
    threads: threads_for_size
    params:
        stage="corpus.splits:split_general",
        dev_from=origin("general", "dev") if experiment.general.has("dev") else None,
        test_from=origin("general", "test") if experiment.general.has("test") else None,
        cleaning=experiment.cleaning.model_dump(),
    script:
        STAGE


rule split_domain:
    input:
        lambda w: [path for name in DOMAIN_SETS for path in fetched(w.domain, name)],
        corpus=lambda w: fetched(w.domain, "corpus"),
        general_train=bitext("general/train"),
        general_dev=bitext("general/dev"),
    output:
        test=bitext("{domain}/test"),
        dev=bitext("{domain}/dev"),
        sample=results("{domain}/sample/source.txt"),
        memory=bitext("{domain}/memory"),
        halves=bitext("{domain}/halves"),
        counts=results("{domain}/counts.tsv"),
    log:
        log_file("{domain}/split"),
    priority: 1
    conda:
        ENVIRONMENT
    threads: threads_for_size
    params:
        stage="corpus.splits:split_domain",
        name=lambda w: f"domains.{w.domain}",
        test_from=lambda w: origin(w.domain, "test"),
        dev_from=lambda w: origin(w.domain, "dev"),
        sample_from=lambda w: origin(w.domain, "sample"),
        memory_from=lambda w: origin(w.domain, "memory"),
        cleaning=experiment.cleaning.model_dump(),
    script:
        STAGE


rule mix_pool:
    input:
        parts=lambda w: pool_parts(w.side),
    output:
        pool=results("pool/{side}.txt"),
        counts=results("pool/{side}.counts.tsv"),
    log:
        log_file("pool/mix-{side}"),
    priority: 1
    conda:
        ENVIRONMENT
    threads: threads_for_size
    params:
        stage="corpus.splits:mix_pool",
        name="pool.{side}",
        cleaning=experiment.cleaning.model_dump(),
    script:
        STAGE
