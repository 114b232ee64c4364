import sys
from pathlib import Path

# `python -m` puts the current folder on the path, where a submission's pytest.py or random.py would be imported.
if not sys.flags.safe_path and Path(sys.path[0]) == Path.cwd():
    del sys.path[0]

from evenhand.cli import main

main()
