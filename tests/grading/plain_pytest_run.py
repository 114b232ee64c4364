"""Running pytest as an author would."""

import os
import subprocess
import sys


def run_pytest(*arguments, cwd, typed="", **environment):
    """The other installed plugins are left out, for speed."""
    command = [sys.executable, "-P", "-m", "pytest", "-p", "evenhand", *map(str, arguments)]
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    environment = inherited | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "COLUMNS": "200"} | environment
    return subprocess.run(command, cwd=cwd, env=environment, input=typed, capture_output=True, text=True, check=False)
