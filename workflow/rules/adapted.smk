# The `adapted` system: a network learns from phrase-based teachers, and from general pairs.
# This is the longest chain of jobs, so it goes before the paper's method.


use rule translate as translate_guide with:
    input:
        models=[general.model],
        source=lambda w: plan[w.domain].teaching.guide("source"),
    output:
        translation=paths.selected("{domain}", "guide"),
    log:
        paths.log("{domain}/translate-guide"),
    priority: 1
    resources:
        gpu=machine.search_gpus,
    params:
        stage=stages.synthesise,
        search=general.synthesis_search,


use rule select as select_for_rounds with:
    input:
        pool=lambda w: plan[w.domain].teaching.pool(w.side),
        guide=lambda w: plan[w.domain].teaching.guide(w.side),
        held_out=lambda w: plan[w.domain].held_out,
    output:
        selection=paths.selected("{domain}", "{side}"),
        counts=paths.file("{domain}/selected/{side}.counts.tsv"),
    log:
        paths.log("{domain}/select-{side}"),
    priority: 1
    params:
        stage=stages.select,
        name="selected.{side}",
        method=lambda w: plan[w.domain].teaching.method(w.side),
        is_guide_translated=lambda w: plan[w.domain].teaching.is_guide_translated(w.side),
        keeps_small_pool=True,
        adds_guide=lambda w: w.side == "source" and experiment.selection.guide == "sample",
        max_lines=experiment.adaptation.max_lines,


rule train_teacher:
    input:
        unpack(lambda w: plan[w.domain].teaching.teacher_inputs(w.teacher)),
    output:
        model=directory(paths.model("{domain}", "{teacher}")),
    log:
        paths.log("{domain}/train-{teacher}"),
    wildcard_constraints:
        teacher="teacher[0-9]+|phrase[+]domain",
    priority: 1
    conda:
        ENVIRONMENT
    params:
        stage=stages.train_teacher,
        languages=lambda w: plan[w.domain].teaching.teacher_languages(w.teacher),
    script:
        STAGE


use rule translate as teach with:
    input:
        unpack(lambda w: plan[w.domain].teaching.round_inputs(w.round)),
    output:
        translation=paths.file("{domain}/rounds/{round,[0-9]+}.txt"),
    log:
        paths.log("{domain}/teach-{round}"),
    priority: 1
    threads: machine.adapting_threads
    resources:
        gpu=lambda w: machine.search_gpus * plan[w.domain].teaching.teacher(w.round).is_pretrained,
    params:
        stage=stages.synthesise,
        search=lambda w: plan[w.domain].teaching.search(w.round),


rule mix:
    input:
        unpack(lambda w: plan[w.domain].teaching.lessons),
        general=lambda w: plan[w.domain].teaching.general_pairs,
        held_out=lambda w: plan[w.domain].held_out,
    output:
        pairs=paths.bitext("{domain}/adapted"),
        counts=paths.file("{domain}/adapted/counts.tsv"),
    log:
        paths.log("{domain}/mix"),
    priority: 1
    conda:
        ENVIRONMENT
    params:
        stage=stages.mix_synthetic,
        cleaning=experiment.cleaning.model_dump(),
    script:
        STAGE


rule adapt:
    input:
        unpack(lambda w: plan[w.domain].dev),
        parent=lambda w: plan[w.domain].parent(w.system),
        train=paths.bitext("{domain}/{system}"),
    output:
        model=directory(paths.model("{domain}", "{system}")),
        curve=paths.curve("{domain}", "{system}"),
    log:
        paths.log("{domain}/train-{system}"),
    wildcard_constraints:
        system="adapted([+]memory)?",
    priority: 1
    conda:
        ENVIRONMENT
    threads: machine.adapting_threads
    resources:
        gpu=machine.training_gpus,
    params:
        stage=stages.fine_tune,
        settings=experiment.adaptation.training.model_dump(),
        seed=experiment.ensemble.seed,
    script:
        STAGE
