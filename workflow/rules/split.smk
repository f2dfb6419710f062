# Clean, deduplicate, split and check. Like fetching, this goes before any training.

from mtadapt.pipeline.reporting import thesaurus
from mtadapt.pipeline.sources import digests


rule split_general:
    input:
        sources.fetched("general", "dev", "test"),
        corpus=sources.fetched("general", "train"),
    output:
        train=paths.bitext("general/train"),
        dev=paths.bitext("general/dev"),
        test=paths.bitext("general/test"),
        counts=paths.file("general/counts.tsv"),
    log:
        paths.log("general/split"),
    priority: 3
    conda:
        ENVIRONMENT
    threads: lambda wildcards, input: machine.threads_for(input)
    params:
        stage=stages.split_general,
        dev_from=general.origin("dev"),
        test_from=general.origin("test"),
        cleaning=experiment.cleaning.model_dump(),
    script:
        STAGE


rule split_domain:
    input:
        lambda w: sources.fetched(w.domain, "test", "dev", "sample", "memory"),
        corpus=lambda w: sources.fetched(w.domain, "corpus"),
        general_train=general.real_pairs,
        general_dev=paths.bitext("general/dev"),
        general_test=paths.bitext("general/test"),
    output:
        test=paths.bitext("{domain}/test"),
        dev=paths.bitext("{domain}/dev"),
        sample=paths.file("{domain}/sample/source.txt"),
        memory=paths.bitext("{domain}/memory"),
        set_aside=paths.bitext("{domain}/set-aside"),
        halves=paths.bitext("{domain}/halves"),
        counts=paths.file("{domain}/counts.tsv"),
    log:
        paths.log("{domain}/split"),
    priority: 3
    conda:
        ENVIRONMENT
    threads: lambda wildcards, input: machine.threads_for(input)
    params:
        stage=stages.split_domain,
        name="domains.{domain}",
        origins=lambda w: sources.origins(w.domain, "test", "dev", "sample", "memory"),
        cleaning=experiment.cleaning.model_dump(),
    script:
        STAGE


rule mix_pool:
    input:
        parts=lambda w: general.pool_parts(w.side),
    output:
        pool=paths.file("pool/{side}.txt"),
        counts=paths.file("pool/{side}.counts.tsv"),
    log:
        paths.log("pool/mix-{side}"),
    priority: 3
    conda:
        ENVIRONMENT
    threads: lambda wildcards, input: machine.threads_for(input)
    params:
        stage=stages.mix_pool,
        name="pool.{side}",
        cleaning=experiment.cleaning.model_dump(),
    script:
        STAGE


rule check_scored:
    input:
        texts=lambda w: plan[w.owner].held_out,
    output:
        passed=paths.file("{owner}/.checked"),
    log:
        paths.log("{owner}/check"),
    priority: 3
    conda:
        ENVIRONMENT
    params:
        stage=stages.check_scored,
        language=experiment.languages.target,
        synonyms=plainly(lambda w: thesaurus(plan[w.owner])),
        digests=plainly(lambda w: digests(thesaurus(plan[w.owner]))),
    script:
        STAGE
