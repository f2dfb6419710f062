# A published model, adapted to image captions with no parallel training text of any kind.
# It needs the `pretrained` extra. docs/experiments.md describes the folder that it reads; point
# at yours with `--config data=FOLDER`.

results: results/pretrained
data: ../shared/corpora/other-pairs
languages: {source: en, target: de}

general:
  model: {name: google-t5/t5-small, revision: df1b051c49625cf57a3d0d8d3863ed4d13564fe4}
  text: wmt-news-en-de/train.en.gz
  max_lines: 1000
  test: {source: wmt-news-en-de/test.en.gz, target: wmt-news-en-de/test.de.gz}

pool:
  source: wmt-news-en-de/train.en.gz
  target: wmt-news-en-de/train.de.gz

domains:
  captions:
    corpus: {source: multi30k-en-de/train.en.gz, target: multi30k-en-de/train.de.gz}
    test: {source: multi30k-en-de/test.en.gz, target: multi30k-en-de/test.de.gz}
    dev: {source: multi30k-en-de/dev.en.gz, target: multi30k-en-de/dev.de.gz}
    sample: 500

# Sized for two cores.
selection: {max_lines: 500}
adaptation:
  max_lines: 5000
  training: {epochs: 1, learning_rate: 0.004, batch_tokens: 500}
decoding: {beam_size: 4}
