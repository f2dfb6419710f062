# English to Finnish, laid over wmt16-char.yaml.
# WMT16 also had Wiki Headlines.

results: results/wmt16-char/fi
languages: {source: en, target: fi}

general:
  train:
    - source:
        <<: &europarl
          url: https://data.statmt.org/wmt16/translation-task/training-parallel-ep-v8.tgz
          sha256: 8917bd3bef3bc894c8519ca1f8a4c7c330aad08a1263655a9d99ee13d532e3c7
        member: training-parallel-ep-v8/europarl-v8.fi-en.en
      target: {<<: *europarl, member: training-parallel-ep-v8/europarl-v8.fi-en.fi}
