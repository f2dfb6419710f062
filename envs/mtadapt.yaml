# mtadapt.post-deploy.sh installs the project and its locked dependencies into this environment.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
