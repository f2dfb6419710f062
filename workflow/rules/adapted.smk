# The `adapted` system: rounds of back-translation, mixed with glosses and general pairs.


wildcard_constraints:
    direction="forward|reverse",
    round=r"\d+",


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
    params:
        stage="adaptation.selection:select",
        name="selected.{side}",
        method=experiment.adaptation.method,
        is_guide_translated=lambda w: w.side == "target",
        keeps_small_pool=True,
        max_lines=experiment.adaptation.max_lines,


rule back_translate:
    input:
        models=lambda w: [teacher_of(w)],
        source=lambda w: selected(w.domain, real_side(w)),
    output:
        translation=results("{domain}/{direction}{round}/teacher.txt"),
    log:
        log_file("{domain}/back-translate-{direction}{round}"),
    conda:
        ENVIRONMENT
    threads: MEMBER_THREADS
    params:
        stage="neural.translator:translate_file",
        search={"beam_size": 1},
    script:
        STAGE


rule mix:
    input:
        unpack(round_inputs),
        general=lambda w: facing(w, bitext("general/train")),
        held_out=held_out("{domain}"),
    output:
        pairs=bitext("{domain}/{direction}{round}"),
        counts=results("{domain}/{direction}{round}/counts.tsv"),
    log:
        log_file("{domain}/mix-{direction}{round}"),
    conda:
        ENVIRONMENT
    params:
        stage="adaptation.mixture:mix_round",
        name="{direction}{round}",
        cleaning=experiment.cleaning.model_dump(),
    script:
        STAGE


rule adapt:
    input:
        parent=lambda w: parent_of(w.direction),
        train=tokens("{domain}/{direction}{round}"),
        dev=lambda w: facing(w, tokens(f"{w.domain}/dev")),
    output:
        model=directory(domain_model("{domain}", "{direction}{round}")),
        curve=results("{domain}/curves/{direction}{round}.tsv"),
    log:
        log_file("{domain}/adapt-{direction}{round}"),
    conda:
        ENVIRONMENT
    threads: MEMBER_THREADS
    params:
        stage="neural.training:fine_tune_model",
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


use rule adapt as adapt_to_memory with:
    input:
        parent=domain_model("{domain}", LAST_ROUND),
        train=tokens("{domain}/supervised"),
        dev=tokens("{domain}/dev"),
    output:
        model=directory(domain_model("{domain}", "supervised")),
        curve=results("{domain}/curves/supervised.tsv"),
    log:
        log_file("{domain}/adapt-supervised"),
