# A published model and a real translation memory, English to German. It needs the `pretrained`
# extra. docs/experiments.md describes the folder that it reads; point at yours with
# `--config data=FOLDER`.

results: results/memories-pretrained
data: ../shared/corpora
languages: {source: en, target: de}

general:
  model: {name: google-t5/t5-small, revision: df1b051c49625cf57a3d0d8d3863ed4d13564fe4}
  text: other-pairs/wmt-news-en-de/train.en.gz
  max_lines: 1000
  test:
    source: other-pairs/wmt-news-en-de/test.en.gz
    target: other-pairs/wmt-news-en-de/test.de.gz

domains:
  manuals:
    memory: {source: memories/manuals-en-de/memory.en.gz, target: memories/manuals-en-de/memory.de.gz}
    dev: {source: memories/manuals-en-de/dev.en.gz, target: memories/manuals-en-de/dev.de.gz}
    test: {source: memories/manuals-en-de/test.en.gz, target: memories/manuals-en-de/test.de.gz}

# Sized for two cores.
adaptation:
  training: {epochs: 1}
decoding: {beam_size: 2}
