# The paper's method: select pool text, pair it with its machine translation, and fine-tune.

SHARDS = -(-experiment.selection.max_lines // 50_000)


rule select:
    input:
        pool=lambda w: plan[w.domain].teaching.pool("source"),
        guide=lambda w: plan[w.domain].teaching.guide("source"),
        held_out=lambda w: plan[w.domain].held_out,
    output:
        selection=paths.file("{domain}/synthetic/selected.txt"),
        counts=paths.file("{domain}/synthetic/selected.counts.tsv"),
    log:
        paths.log("{domain}/select"),
    conda:
        ENVIRONMENT
    threads: lambda wildcards, input: machine.threads_for(input)
    params:
        stage=stages.select,
        name="selection",
        method=experiment.selection.method,
        max_lines=experiment.selection.max_lines,
    script:
        STAGE


use rule translate as translate_selection with:
    input:
        models=[general.model],
        source=paths.file("{domain}/synthetic/selected.txt"),
    output:
        translation=paths.file("{domain}/synthetic/shard-{shard,[0-9]+}.txt"),
    log:
        paths.log("{domain}/translate-selection-{shard}"),
    resources:
        gpu=machine.search_gpus,
    params:
        stage=stages.synthesise,
        search=general.synthesis_search,
        shard=lambda w: [int(w.shard), SHARDS],


rule pair_up:
    input:
        source=paths.file("{domain}/synthetic/selected.txt"),
        shards=[paths.file(f"{{domain}}/synthetic/shard-{shard}.txt") for shard in range(SHARDS)],
        held_out=lambda w: plan[w.domain].held_out,
    output:
        pairs=paths.bitext("{domain}/synthetic"),
        counts=paths.file("{domain}/synthetic/counts.tsv"),
    log:
        paths.log("{domain}/pair-up"),
    conda:
        ENVIRONMENT
    params:
        stage=stages.pair_up,
    script:
        STAGE


rule fine_tune:
    input:
        unpack(lambda w: plan[w.domain].dev),
        parent=paths.model("general", "{member}"),
        train=paths.bitext("{domain}/synthetic"),
    output:
        model=directory(paths.model("{domain}", "{member}")),
        curve=paths.curve("{domain}", "{member}"),
    log:
        paths.log("{domain}/fine-tune-{member}"),
    wildcard_constraints:
        member=one_of(general.members),
    conda:
        ENVIRONMENT
    threads: machine.job_threads
    resources:
        gpu=machine.training_gpus,
    params:
        stage=stages.fine_tune,
        settings=experiment.fine_tuning.model_dump(),
        seed=lambda w: general.seed(w.member),
    script:
        STAGE
