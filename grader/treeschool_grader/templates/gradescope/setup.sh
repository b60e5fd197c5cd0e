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
# Students' code runs as nobody, who cannot read a Python in root's home, such as pyenv's.
prefix=$("$python" -c 'import sys; print(sys.base_prefix)')
if [[ $prefix == /root/* ]]; then
    mkdir -p ../python
    tar -C "$prefix" --exclude=site-packages --exclude=test -cf - bin lib | tar -C ../python -xf -
    chmod -R a+rX ../python
    python=../python/bin/python3
fi
"$python" -m venv ../venv
../venv/bin/pip install --quiet -r requirements.txt

# Students' code may read the toolkit, and nothing that stays in this folder.
cp -r treeschool "$(../venv/bin/python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')"
chmod -R a+rX ../venv
chmod 700 .
