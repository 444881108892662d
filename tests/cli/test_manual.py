"""The tutorial works, and the manual's links lead somewhere."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from tool import BUILD, ROOT


def test_the_tutorial_works_as_written():
    """Runs its sh blocks, and saves each block that is headed by a file's name."""
    blocks = re.findall(r"(?:`(\S+)`:\n\n)?```(\w+)\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL)
    Path("bin").mkdir()
    Path("bin/scanbench-report").symlink_to(ROOT / "scripts/report")
    env = os.environ | {"PATH": os.pathsep.join([str(Path("bin").resolve()), str(BUILD), os.environ["PATH"]])}
    printed = ""
    for file, language, text in blocks:
        if language == "sh":
            printed += subprocess.check_output(["bash", "-e", "-c", text], env=env, text=True)
        elif file:
            Path(file).write_text(text)
        elif "GB/s" not in text:  # Times differ from run to run; the rest must not.
            assert [line for line in text.splitlines() if line not in printed] == []
    assert "exit code 1" in printed
    assert "--n 5 " in printed
    assert "subgroup" in Path("my-scan/scan.comp").read_text().lower()
    assert "my-scan" in Path("report.html").read_text()


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]), ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme] == []
