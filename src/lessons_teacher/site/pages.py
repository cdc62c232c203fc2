"""Adds our own part to a JupyterLite site: the home page, the lesson's page and the offline cache.

The scripts are in web/.
"""

import hashlib
import json
import re
import shutil
from base64 import b64encode
from collections.abc import Mapping, Sequence
from pathlib import Path

from babel import Locale

from lessons import language
from lessons.jupyter.rendering import render

WEB = Path(__file__).with_name("web")
WORKER = "service-worker.js"
GENERATOR_TAG = '<meta name="generator" content="lessons site">'  # Marks a folder as our site.
# A third of JupyterLite is of no use to the course, so it is cached only if a page asks for it.
RARE_FILES = re.compile(
    r"\.(eot|ico|orig|png|ttf|woff)$|^build/(fa-|schemas/@)|/pypi/.*whl$|/solutions/"
    r"|licenses\.json|package\.json|schema\.v0|rspack|coincident|/(tree|workspaces)/index"
)
RARE_LIBRARIES = re.compile(
    r"node_modules/(@?mermaid|cytoscape|cose-|katex|dagre|d3-|vega|regexp-tree|@lumino/datagrid"
    r"|@xterm/(xterm/lib|addon-webgl|addon-canvas)|@codemirror/legacy-modes/mode/(?!stex)"
    r"|@lezer/(cpp|java|php|rust)/)"
)


def add_pages(site: Path, lessons: Sequence[Mapping[str, object]]) -> None:
    """Write our two pages over JupyterLite's, with their scripts. They list these lessons."""
    shutil.copytree(WEB, site / "course")
    languages = {code: Locale.parse(code).display_name for code in language.available()}
    for name, root, file in [("home", ".", "index.html"), ("lesson", "..", "lab/index.html")]:
        editions = {}
        for code in languages:
            gettext = language.translations(code).gettext  # It leaves placeholders to the scripts.
            with language.speaking(code):
                editions[code] = render(f"web-site/{name}.html", _=gettext, languages=languages)
        data = {"name": name, "root": root, "editions": editions, "lessons": lessons}
        html = render("web-site/page.html", mark=GENERATOR_TAG, **data)
        (site / file).write_text(html, "utf-8")


def add_cache(site: Path) -> None:
    """Put the list of the site's files, and the code that caches them, in its service worker.

    JupyterLite's scripts are numbered, so their source maps must say which are rarely needed.
    """
    rare_scripts = set()
    for source_map in list(site.rglob("*.map")):
        if RARE_LIBRARIES.search(str(json.loads(source_map.read_bytes())["sources"])):
            rare_scripts.add(source_map.with_suffix(""))
        source_map.unlink()
    needed: dict[str, str] = {}
    rare: dict[str, str] = {}
    for path in sorted({*filter(Path.is_file, site.rglob("*"))} - {site / WORKER}):
        name = path.relative_to(site).as_posix()
        hashes = rare if path in rare_scripts or RARE_FILES.search(name) else needed
        hashes[name] = b64encode(hashlib.sha256(path.read_bytes()).digest()).decode()
    lists = f"const NEEDED = {json.dumps(needed)};\nconst RARE = {json.dumps(rare)};\n"
    code = [file.read_text("utf-8") for file in (WEB / "worker.js", site / WORKER)]
    (site / WORKER).write_text("\n".join([lists, *code]), "utf-8")
