"""How to start this same Satchel as another process, whatever that process's PATH holds."""

import sys
from pathlib import Path

_ROOT = Path(__file__).resolve().parent.parent
_SCRIPT = _ROOT / "satchel.py" if (_ROOT / "satchel.py").exists() else _ROOT / "__init__.py"

SATCHEL = (sys.executable, str(_SCRIPT))
