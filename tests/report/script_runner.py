"""Runs the project's scripts as a user does."""

import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def run(script, *arguments, status=0, **options):
    """`script` is a name under scripts/, or an absolute path."""
    done = subprocess.run(
        [ROOT / "scripts" / script, *arguments], capture_output=True, encoding="utf-8", timeout=600, **options
    )
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done
