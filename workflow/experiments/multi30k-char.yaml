# The character-level decoder at a size for two cores, on Multi30k. docs/experiments.md describes
# the folder that it reads; point at yours with `--config data=FOLDER`.

results: results/multi30k-char
data: ../shared/corpora/other-pairs/multi30k-en-de
languages: {source: en, target: de}

general:
  train: {source: train.en.gz, target: train.de.gz}
  dev: {source: dev.en.gz, target: dev.de.gz}
  test: {source: test.en.gz, target: test.de.gz}

subwords: {merges: 3000, target: characters}
network:
  cell: gru
  decoder_layers: 2
  attention_sees_previous: true
  embedding_size: 128
  decoder_size: 256
  noise: 0
training: {epochs: 8, batch_tokens: 3000, learning_rate: 0.004, label_smoothing: 0}
ensemble: {members: 1}
decoding: {beam_size: 15}
