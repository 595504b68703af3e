import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
EXAMPLES = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)


@pytest.mark.parametrize("example", EXAMPLES, ids=["job", "estimator"])
def test_the_python_examples_print_an_auc_above_chance(example, network, tmp_path):
    done = subprocess.run([sys.executable, "-c", example], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert 0.5 < float(done.stdout) < 0.8


def test_links_between_pages_lead_somewhere():
    links = [
        (page, target)
        for page in (ROOT / "README.md", *ROOT.glob("docs/*.md"))
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text())
    ]
    assert len(links) > 10
    assert [target for page, target in links if not (page.parent / target).exists()] == []
