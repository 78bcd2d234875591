import os
import subprocess
import sys

COMMAND = [sys.executable, "-m", "voiceprompt"]


def voiceprompt(*args, stdin="", env=None, cwd=None, timeout=120):
    """Runs the command line in a process of its own, as a user does."""
    return subprocess.run(
        [*COMMAND, *map(str, args)],
        input=stdin,
        env=os.environ | (env or {}),
        cwd=cwd,
        capture_output=True,
        text=True,
        timeout=timeout,
    )
