# A published model as the general one, and general pairs of its own making.

from mtadapt.pipeline.sources import digests


localrules:
    import_model,


rule import_model:
    input:
        RECORDS,
    output:
        model=directory(paths.model("general", "{name}")),
    log:
        paths.log("general/import-{name}"),
    wildcard_constraints:
        name=one_of(general.published),
    priority: 2
    conda:
        ENVIRONMENT
    params:
        stage=stages.import_model,
        published=lambda w: general.published[w.name].model_dump(),
        folder=lambda w: general.published_folder(w.name),
        digests=lambda w: digests(general.published_folder(w.name)),
        languages=lambda w: general.published_languages(w.name),
    script:
        STAGE


use rule mix_pool as draw_general_text with:
    input:
        parts=general.text,
    output:
        pool=paths.file("general/own/source.txt"),
        counts=paths.file("general/own/counts.tsv"),
    log:
        paths.log("general/draw-text"),
    params:
        stage=stages.mix_pool,
        name="general.text",
        cleaning=experiment.cleaning.model_dump(),
        max_lines=experiment.general.max_lines,


use rule translate as translate_general_text with:
    input:
        models=[general.model],
        source=paths.file("general/own/source.txt"),
    output:
        translation=paths.file("general/own/target.txt"),
    log:
        paths.log("general/translate-text"),
    threads: machine.cores
    resources:
        gpu=machine.search_gpus,
    params:
        stage=stages.synthesise,
        search=general.synthesis_search,


rule clean_own_pairs:
    input:
        corpus=paths.bitext("general/own"),
        held_out=lambda w: plan[w.domain].held_out,
    output:
        pairs=paths.bitext("{domain}/general-pairs"),
        counts=paths.file("{domain}/general-pairs/counts.tsv"),
    log:
        paths.log("{domain}/clean-general-pairs"),
    priority: 1
    conda:
        ENVIRONMENT
    params:
        stage=stages.clean_pairs,
        name="general.train",
        cleaning=experiment.cleaning.model_dump(),
    script:
        STAGE
