# The `adapted` system: a network learns from phrase-based teachers, and from general pairs.
# This is the longest chain of jobs, so it goes before the others.


use rule translate as translate_guide with:
    input:
        models=[general_model(1)],
        source=guide_of("{domain}", "source"),
    output:
        translation=guide_of("{domain}", "target"),
    log:
        log_file("{domain}/translate-guide"),
    priority: 1
    resources:
        gpu=SEARCH_GPUS,
    params:
        stage="engine.corpora:translate_file",
        store=STORE,
        search=SYNTHESIS_SEARCH,


use rule select as select_for_rounds with:
    input:
        pool=lambda w: pool_of(w.domain, w.side),
        guide=lambda w: guide_of(w.domain, w.side),
        held_out=held_out("{domain}"),
    output:
        selection=selected("{domain}", "{side}"),
        counts=results("{domain}/selected/{side}.counts.tsv"),
    log:
        log_file("{domain}/select-{side}"),
    priority: 1
    params:
        stage="adaptation.selection:select",
        name="selected.{side}",
        method=experiment.adaptation.method,
        is_guide_translated=lambda w: w.side == "target",
        keeps_small_pool=True,
        adds_guide=lambda w: w.side == "source" and experiment.selection.guide == "sample",
        max_lines=experiment.adaptation.max_lines,


rule train_teacher:
    input:
        unpack(lambda w: teacher_inputs(w.domain, round_of(w.teacher))),
    output:
        model=directory(domain_model("{domain}", "{teacher,teacher[0-9]+|phrase[+]domain}")),
    log:
        log_file("{domain}/train-{teacher}"),
    priority: 1
    conda:
        ENVIRONMENT
    params:
        stage="adaptation.teacher:train_teacher",
        store=STORE,
        languages=lambda w: language_pair(is_reverse(round_of(w.teacher))),
    script:
        STAGE


rule teach:
    input:
        models=lambda w: [teacher_of(w.domain, w.round)],
        source=lambda w: round_text(w.domain, w.round)[0],
    output:
        translation=results("{domain}/rounds/{round,[0-9]+}.txt"),
    log:
        log_file("{domain}/teach-{round}"),
    priority: 1
    conda:
        ENVIRONMENT
    threads: JOB_THREADS
    resources:
        gpu=lambda w: SEARCH_GPUS if is_neural(w.round) else 0,
    params:
        stage="engine.corpora:translate_file",
        store=STORE,
        search=lambda w: SYNTHESIS_SEARCH if published_teacher(w.round) else None,
    script:
        STAGE


rule mix:
    input:
        unpack(synthetic_inputs),
        general=bitext("general/train"),
        held_out=held_out("{domain}"),
    output:
        pairs=bitext("{domain}/adapted"),
        counts=results("{domain}/adapted/counts.tsv"),
    log:
        log_file("{domain}/mix"),
    priority: 1
    conda:
        ENVIRONMENT
    params:
        stage="adaptation.mixture:mix_synthetic",
        cleaning=experiment.cleaning.model_dump(),
    script:
        STAGE


rule adapt:
    input:
        parent=lambda w: (
            general_model(1) if w.name == "adapted" else domain_model(w.domain, "adapted")
        ),
        train=lambda w: bitext(f"{w.domain}/{w.name}"),
        dev=bitext("{domain}/dev"),
    output:
        model=directory(domain_model("{domain}", "{name}")),
        curve=results("{domain}/curves/{name}.tsv"),
    log:
        log_file("{domain}/train-{name}"),
    wildcard_constraints:
        name="adapted|supervised",
    priority: 1
    conda:
        ENVIRONMENT
    threads: JOB_THREADS
    resources:
        gpu=TRAINING_GPUS,
    params:
        stage="models.neural.training:fine_tune_model",
        store=STORE,
        settings=experiment.adaptation.training.model_dump(),
        seed=experiment.ensemble.seed,
    script:
        STAGE


rule mix_memory:
    input:
        memory=bitext("{domain}/memory"),
        general=bitext("general/train"),
        held_out=held_out("{domain}"),
    output:
        pairs=bitext("{domain}/supervised"),
    log:
        log_file("{domain}/mix-memory"),
    conda:
        ENVIRONMENT
    params:
        stage="adaptation.mixture:mix_memory",
        cleaning=experiment.cleaning.model_dump(),
    script:
        STAGE
