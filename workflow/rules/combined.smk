# Join a phrase-based system and a network into one model.

from mtadapt.pipeline import joining


rule combine:
    input:
        unpack(lambda w: joining.combination_inputs(plan[w.domain], w.system)),
    output:
        model=directory(paths.model("{domain}", "{system}")),
    log:
        paths.log("{domain}/combine-{system}"),
    wildcard_constraints:
        system=one_of(system.name for system in plan.systems if system.joins),
    priority: 2
    conda:
        ENVIRONMENT
    threads: machine.adapting_threads
    resources:
        gpu=machine.search_gpus,
    params:
        stage=stages.combine,
        search=lambda w: plan[w.domain].joined_search(w.system),
        news=lambda w: joining.news(plan[w.domain], w.system),
    script:
        STAGE
