# Clean, deduplicate and split.


rule split_general:
    input:
        fetched("general", "dev"),
        fetched("general", "test"),
        corpus=fetched("general", "train"),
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
        dev_from=origin("general", "dev"),
        test_from=origin("general", "test"),
        cleaning=experiment.cleaning.model_dump(),
    script:
        STAGE


rule split_domain:
    input:
        lambda w: [path for name in ("test", "dev", "sample") for path in fetched(w.domain, name)],
        corpus=lambda w: fetched(w.domain, "corpus"),
        general_train=bitext("general/train"),
        general_dev=bitext("general/dev"),
    output:
        test=bitext("{domain}/test"),
        dev=bitext("{domain}/dev"),
        sample=results("{domain}/sample/source.txt"),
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
        cleaning=experiment.cleaning.model_dump(),
    script:
        STAGE


rule mix_pool:
    input:
        parts=[
            *fetched("pool", "source"),
            *(
                results(f"{name}/halves/source.txt")
                for name, domain in sorted(experiment.domains.items())
                if domain.corpus
            ),
        ],
    output:
        pool=results("pool/source.txt"),
        counts=results("pool/counts.tsv"),
    log:
        log_file("pool/mix"),
    priority: 1
    conda:
        ENVIRONMENT
    threads: threads_for_size
    params:
        stage="corpus.splits:mix_pool",
        cleaning=experiment.cleaning.model_dump(),
    script:
        STAGE
