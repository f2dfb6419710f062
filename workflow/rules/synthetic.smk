# The paper's method: select pool text, pair it with its machine translation, and fine-tune.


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


rule pair_up:
    input:
        translated=translations("{domain}/selection", ["source", "nmt"]),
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
        train=tokens("{domain}/synthetic"),
        dev=tokens("{domain}/dev"),
    output:
        model=directory(domain_model("{domain}", "{member}")),
        curve=results("{domain}/curves/{member}.tsv"),
    log:
        log_file("{domain}/fine-tune-{member}"),
    conda:
        ENVIRONMENT
    threads: MEMBER_THREADS
    params:
        stage="neural.training:fine_tune_model",
        settings=experiment.fine_tuning.model_dump(),
        seed=seed_of,
    script:
        STAGE
