# mtadapt.post-deploy.sh adds the locked dependencies, and links to the installed project.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
