#!/usr/bin/env bash
# The workflow sets both MTADAPT_ variables, whether it runs from a checkout or from a wheel.
set -euo pipefail
python="$CONDA_PREFIX/bin/python"
"$python" -m pip install --requirement "$MTADAPT_PIPELINE/envs/requirements.lock"
ln -s "$MTADAPT_PACKAGE" "$("$python" -c 'import site; print(site.getsitepackages()[0])')"
