# Fetch corpora. These rules go first, so that bad input stops the run before any training.


localrules:
    download_url,
    download_wheel,
    download_named,


rule download_url:
    output:
        file=results("downloads/{file,[0-9a-f]{16}(\\.[A-Za-z0-9]+)?}"),
    log:
        log_file("downloads/{file}"),
    priority: 1
    conda:
        ENVIRONMENT
    params:
        stage="corpus.download:download_url",
        url=lambda wildcards: DOWNLOADS[wildcards.file].url,
        sha256=lambda wildcards: DOWNLOADS[wildcards.file].sha256,
    script:
        STAGE


rule download_wheel:
    output:
        file=results("downloads/{requirement,.+==.+}.whl"),
    log:
        log_file("downloads/{requirement}"),
    priority: 1
    conda:
        ENVIRONMENT
    params:
        stage="corpus.package_index:download_wheel",
        requirement="{requirement}",
    script:
        STAGE


rule download_named:
    output:
        file=results("downloads/{stem,(opus|sacrebleu)-.+}.zip"),
    log:
        log_file("downloads/{stem}"),
    priority: 1
    conda:
        ENVIRONMENT
    params:
        stage="corpus.named:download_named",
        corpus=lambda w: NAMED[w.stem].model_dump(),
        languages=experiment.languages.model_dump(),
    script:
        STAGE


rule fetch_pairs:
    input:
        files=lambda w: ancient(corpus_files(w)),
    output:
        sides=multiext(results("{section}/fetched/{name}"), ".source.txt", ".target.txt"),
    log:
        log_file("{section}/fetch-{name}"),
    wildcard_constraints:
        name="train|dev|test|memory|corpus",
    priority: 1
    conda:
        ENVIRONMENT
    params:
        stage="corpus.fetch:fetch",
        parts=lambda w: [part.model_dump() for part in corpus_parts(w.section, w.name)],
        digests=lambda w: digests(corpus_files(w)),
        check_languages=experiment.cleaning.check_languages,
        is_target_text=lambda w: w.name == "target",
        languages=experiment.languages.model_dump(),
    script:
        STAGE


use rule fetch_pairs as fetch_lines with:
    output:
        sides=[results("{section}/fetched/{name}.txt")],
    wildcard_constraints:
        name="sample|source|target|text",
