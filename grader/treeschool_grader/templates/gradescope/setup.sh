#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"

python=python3
if ! python3 -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
    apt-get update
    # Ubuntu 22.04's own python3 is 3.10.
    apt-cache show python3.11-venv >/dev/null 2>&1 && python=python3.11
    DEBIAN_FRONTEND=noninteractive apt-get install -y "$python-venv" libseccomp2
fi
"$python" -m venv ../venv
../venv/bin/pip install --quiet -r requirements.txt

# Students' code runs as nobody. It may read the toolkit, and nothing that stays in this folder.
cp -r treeschool "$(../venv/bin/python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')"
chmod -R a+rX ../venv
chmod 700 .
