# A published model as the general one, and general pairs of its own making.


localrules:
    import_model,


ruleorder: import_model > train


def published(wildcards):
    is_reverse = wildcards.name == "reverse"
    return experiment.general.reverse_model if is_reverse else experiment.general.model


def published_folder(wildcards):
    path = in_data(published(wildcards).name)
    return path if os.path.isdir(path) else None


rule import_model:
    output:
        model=directory(general_model("{name,1|reverse}")),
    log:
        log_file("general/import-{name}"),
    priority: 1
    conda:
        ENVIRONMENT
    params:
        stage="models.pretrained.importing:import_model",
        published=lambda w: published(w).model_dump(),
        folder=published_folder,
        digests=lambda w: digests(filter(None, [published_folder(w)])),
        languages=lambda w: language_pair(is_reversed=w.name == "reverse"),
    script:
        STAGE


rule draw_general_text:
    input:
        parts=fetched("general", "text") or fetched("pool", "source"),
    output:
        pool=results("general/own/source.txt"),
        counts=results("general/own/counts.tsv"),
    log:
        log_file("general/draw-text"),
    priority: 1
    conda:
        ENVIRONMENT
    threads: threads_for_size
    params:
        stage="corpus.splits:mix_pool",
        name="general.text",
        cleaning=experiment.cleaning.model_dump(),
        max_lines=experiment.general.max_lines,
    script:
        STAGE


use rule translate as translate_general_text with:
    input:
        models=[general_model(1)],
        source=results("general/own/source.txt"),
    output:
        translation=results("general/own/target.txt"),
    log:
        log_file("general/translate-text"),
    threads: CORES
    resources:
        gpu=SEARCH_GPUS,
    params:
        stage="engine.corpora:translate_file",
        store=STORE,
        search=SYNTHESIS_SEARCH,
