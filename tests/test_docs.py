"""The manual says what the product does today."""

import re
import sys

import pytest

from rigs.samples import ROOT
from scripts import make_command_reference
from voiceprompt.base.settings import Settings
from voiceprompt.routing.policy import DialogueSettings, Rule, Timeouts

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def prose_of(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text())


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", re.sub(r"`[^`]*`", "", prose_of(page))):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors_of(target), link


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


@pytest.mark.skipif(sys.version_info >= (3, 13), reason="argparse words its help otherwise")
def test_the_command_reference_is_what_help_prints():
    written = make_command_reference.PAGE.read_text()
    assert written == make_command_reference.page(), "run scripts/make_command_reference.py"


@pytest.mark.parametrize(
    ("table", "page"),
    [(Settings, "settings"), (Rule, "policy"), (DialogueSettings, "policy"), (Timeouts, "policy")],
)
def test_every_key_is_documented(table, page):
    text = (ROOT / "docs" / f"{page}.md").read_text()
    assert [key for key in table.model_fields if f"{key}`" not in text] == []


def test_the_architecture_page_names_every_folder():
    text = (ROOT / "docs" / "architecture.md").read_text()
    folders = [path.parent.name for path in (ROOT / "voiceprompt").glob("**/__init__.py")]
    assert [name for name in folders if f"{name}/" not in text] == []
