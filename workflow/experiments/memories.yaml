# Two real translation memories, English to Spanish, with the open benchmark's general corpus.
# docs/experiments.md describes the folder that it reads; point at yours with `--config data=FOLDER`.

results: results/memories
data: ../shared/corpora
languages: {source: en, target: es}

general:
  train: {source: en-es/general/train.en.gz, target: en-es/general/train.es.gz}
  dev: {source: en-es/general/dev.en.gz, target: en-es/general/dev.es.gz}
  test: {source: en-es/general/test.en.gz, target: en-es/general/test.es.gz}

domains:
  manuals:
    memory: {source: memories/manuals-en-es/memory.en.gz, target: memories/manuals-en-es/memory.es.gz}
    dev: {source: memories/manuals-en-es/dev.en.gz, target: memories/manuals-en-es/dev.es.gz}
    test: {source: memories/manuals-en-es/test.en.gz, target: memories/manuals-en-es/test.es.gz}
  game:
    memory: {source: memories/game-en-es/memory.en.gz, target: memories/game-en-es/memory.es.gz}
    dev: {source: memories/game-en-es/dev.en.gz, target: memories/game-en-es/dev.es.gz}
    test: {source: memories/game-en-es/test.en.gz, target: memories/game-en-es/test.es.gz}

# The general model is the open benchmark's. The rest is sized for two cores.
subwords: {merges: 4000}
network: {dropout: 0}
training: {epochs: 2}
ensemble: {members: 1}
selection: {max_lines: 2000}
adaptation:
  max_lines: 4000
  training: {epochs: 3, learning_rate: 0.0035, parent_share: 0.1}
