# The paper's method: select pool text, pair it with its machine translation, and fine-tune.

SHARDS = -(-experiment.selection.max_lines // 50_000)


rule select:
    input:
        pool=lambda w: pool_of(w.domain, "source"),
        guide=guide_of("{domain}", "source"),
        held_out=held_out("{domain}"),
    output:
        selection=results("{domain}/selection/source.txt"),
        counts=results("{domain}/selection/counts.tsv"),
    log:
        log_file("{domain}/select"),
    conda:
        ENVIRONMENT
    threads: threads_for_size
    params:
        stage="adaptation.selection:select",
        name="selection",
        method=experiment.selection.method,
        max_lines=experiment.selection.max_lines,
    script:
        STAGE


use rule translate as translate_selection with:
    input:
        models=[general_model(1)],
        source=results("{domain}/selection/source.txt"),
    output:
        translation=results("{domain}/selection/nmt-{shard,[0-9]+}.txt"),
    log:
        log_file("{domain}/translate-selection-{shard}"),
    resources:
        gpu=SEARCH_GPUS,
    params:
        stage="engine.corpora:translate_file",
        store=STORE,
        search=SYNTHESIS_SEARCH,
        shard=lambda w: [int(w.shard), SHARDS],


rule pair_up:
    input:
        source=results("{domain}/selection/source.txt"),
        shards=[results(f"{{domain}}/selection/nmt-{shard}.txt") for shard in range(SHARDS)],
        held_out=held_out("{domain}"),
    output:
        pairs=bitext("{domain}/synthetic"),
        counts=results("{domain}/synthetic/counts.tsv"),
    log:
        log_file("{domain}/pair-up"),
    conda:
        ENVIRONMENT
    params:
        stage="adaptation.synthesis:pair_up",
    script:
        STAGE


rule fine_tune:
    input:
        parent=general_model("{member}"),
        train=bitext("{domain}/synthetic"),
        dev=bitext("{domain}/dev"),
    output:
        model=directory(domain_model("{domain}", "{member}")),
        curve=results("{domain}/curves/{member}.tsv"),
    log:
        log_file("{domain}/fine-tune-{member}"),
    conda:
        ENVIRONMENT
    threads: JOB_THREADS
    resources:
        gpu=TRAINING_GPUS,
    params:
        stage="models.neural.training:fine_tune_model",
        store=STORE,
        settings=experiment.fine_tuning.model_dump(),
        seed=seed_of,
    script:
        STAGE
