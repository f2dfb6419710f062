#!/usr/bin/env bash
set -euo pipefail
"$CONDA_PREFIX/bin/python" -m pip install --constraint envs/requirements.lock --editable .
