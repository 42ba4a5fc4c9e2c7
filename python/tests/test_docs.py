import re
import subprocess
import sys
from pathlib import Path

import pytest

DOCS = Path(__file__).resolve().parents[2] / "docs"


@pytest.mark.parametrize("page", ["python.md", "clusters.md"])
def test_the_examples_run_as_one_program(page):
    blocks = re.findall(r"```python\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)
    assert blocks
    Path("page.py").write_text("\n".join(blocks))
    subprocess.run([sys.executable, "page.py"], check=True)
