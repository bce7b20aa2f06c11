"""How to start this same Satchel as another process, whatever that process's PATH holds."""

import os
import sys

ROOT = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))
SCRIPT = f"{ROOT}/satchel.py" if os.path.exists(f"{ROOT}/satchel.py") else f"{ROOT}/__init__.py"

SATCHEL = (sys.executable, SCRIPT)
