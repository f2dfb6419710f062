# English to Czech, laid over wmt16-char.yaml.
# WMT16 also had CzEng, which needs registration.

results: results/wmt16-char/cs
languages: {source: en, target: cs}

general:
  train:
    - source:
        <<: &europarl
          url: https://www.statmt.org/wmt13/training-parallel-europarl-v7.tgz
          sha256: 0224c7c710c8a063dfd893b0cc0830202d61f4c75c17eb8e31836103d27d96e7
        member: training/europarl-v7.cs-en.en
      target: {<<: *europarl, member: training/europarl-v7.cs-en.cs}
    - source:
        <<: &common_crawl
          url: https://www.statmt.org/wmt13/training-parallel-commoncrawl.tgz
          sha256: c7a74e2ea01ac6c920123108627e35278d4ccb5701e15428ffa34de86fa3a9e5
        member: commoncrawl.cs-en.en
      target: {<<: *common_crawl, member: commoncrawl.cs-en.cs}
    - source:
        <<: &commentary
          url: https://data.statmt.org/wmt16/translation-task/training-parallel-nc-v11.tgz
          sha256: cfe8ab047e05043476e498ee765c98e939c7b7d6d294e856344c84476b619d6a
        member: training-parallel-nc-v11/news-commentary-v11.cs-en.en
      target: {<<: *commentary, member: training-parallel-nc-v11/news-commentary-v11.cs-en.cs}
