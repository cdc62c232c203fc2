"""The site keeps each pupil's work, whatever they, their teacher or the network do."""

import json
import re
from functools import partial
from pathlib import Path
from tempfile import gettempdir

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from lessons_teacher import cli
from tests.authors import write_lesson
from tests.browser.jupyter import QUIET_CHROMIUM, find_chromium, wait_until
from tests.browser.school import (
    LAPTOP,
    Host,
    LessonPage,
    built_site,
    card,
    choose_name,
    downloaded,
    new_device,
    open_home,
    read_notice,
    school_host,
    upload,
    watched,
)
from tests.grading.downloads import fill, read_gradebook
from tests.support import NOTEBOOKS, ROOT, model, notebook_of

pytestmark = pytest.mark.other_front_ends
ANNALYN, IN_ITALIAN = "Annalyn's infiltration", "L'incursione di Annalyn"
PATH = "01_annalyn.ipynb"
SPY = f'{model("can_spy")}\n\ncheck("can_spy")'
# The database that the site of commit 6ff9b4b left in Chromium. Its pupil typed the name Zoë and
# solved can_spy in Italian, only opened the English first lesson, and uploaded "my notes.ipynb".
RELEASED_STORAGE = ROOT / "tests/releases/site/storage.json"
RESTORE = """({version, stores}) => new Promise((done) => {
    const opening = indexedDB.open(`JupyterLite Storage - ${location.pathname}`, version);
    opening.onupgradeneeded = () => {
        for (const [name, records] of Object.entries(stores)) {
            const store = opening.result.createObjectStore(name);
            for (const [key, value] of Object.entries(records)) store.put(value, key);
        }
    };
    opening.onsuccess = () => done(opening.result.close());
})"""
# A cell that is drawn late, as on a slow device. The browser's own anchoring does not always help.
GROW = """(cell) => {
    cell.closest(".jp-WindowedPanel-outer").style.overflowAnchor = "none";
    cell.style.minHeight = "3000px";
    return new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
}"""
DROP = """(target, text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "it_01_annalyn.ipynb"));
    target.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
}"""


@pytest.fixture
def host(tmp_path_factory):
    with school_host(tmp_path_factory) as host:
        yield host


@pytest.fixture
def device(chromium, host):
    with new_device(chromium, host) as device:
        yield device


def work_on(path, comment):
    notebook = json.loads(Path(path).read_bytes())
    notebook["cells"] += notebook_of(f"# {comment}")["cells"]
    notebook["cells"][-1]["id"] = "added"
    return notebook


def solve_and_go_home(device, host):
    notebook = LessonPage.from_card(open_home(device, host.url, "Ada"), ANNALYN)
    expect(notebook.status).to_have_text("Python is on its way. You can start reading.")
    expect(notebook.page.get_by_role("heading", name=ANNALYN)).to_be_in_viewport()
    notebook.wait_for_python()
    notebook.run(notebook.find("set_language"))
    expect(notebook.run(notebook.find("def can_spy"), SPY)).to_contain_text("Right")
    expect(notebook.page.locator("#reminder")).to_be_visible()
    home = notebook.go_home()
    expect(card(home, ANNALYN)).to_contain_text("1 of 5 right")
    expect(card(home, ANNALYN).locator(".reminder")).to_be_visible()
    return home


def come_back(home):
    notebook = LessonPage.from_card(home, ANNALYN)
    answer = notebook.output(notebook.find("def can_spy"))
    expect(notebook.status).to_contain_text("will bring back your functions")
    expect(answer.get_by_text("can_spy: Right")).to_be_in_viewport()
    notebook.cells.first.evaluate(GROW)
    expect(answer.get_by_text("can_spy: Right")).to_be_in_viewport()
    notebook.wait_for_python()
    expect(answer.locator(".earlier")).to_be_visible()
    assert notebook.outputs(notebook.find("predict(")) == "[]"
    expect(notebook.append("can_spy(True, False, False)")).to_have_text(re.compile("True"))
    return notebook


def test_the_main_path_in_firefox(firefox, host):
    with new_device(firefox, host) as device:
        home = solve_and_go_home(device, host)
        home.locator("#offline").wait_for()
        host.is_up = False
        home = come_back(home).go_home()
        card(home, ANNALYN).get_by_text("Hand in").click()
        # Playwright hears of no download from this Firefox, so look where it keeps them.
        found = partial(Path(gettempdir()).glob, "playwright-artifacts-*/01_annalyn_Ada.ipynb")
        wait_until(lambda: any("✓ can_spy".encode() in file.read_bytes() for file in found()))
        expect(card(home, ANNALYN).locator(".reminder")).to_be_hidden()


def test_work_outlasts_the_browser_and_is_handed_in_offline(playwright, chromium, host, tmp_path):
    def start_browser():
        options = {"executable_path": find_chromium(), "args": QUIET_CHROMIUM, **LAPTOP}
        return watched(
            playwright.chromium.launch_persistent_context(tmp_path / "me", **options), host
        )

    with start_browser() as device:
        solve_and_go_home(device, host).locator("#offline").wait_for()
    host.is_up = False
    with start_browser() as device:
        notebook = come_back(open_home(device, host.url, "Ada"))
        notebook.write(notebook.find("True or True"), "False or true")  # Run All goes on past it.
        notebook.menu("Kernel", "Restart Kernel and Run All Cells…").click()
        notebook.page.get_by_role("button", name="Confirm Kernel Restart").click()
        score = notebook.sources().index("progress()")
        wait_until(lambda: f"{ANNALYN}: 1 out of 5" in notebook.outputs(score), seconds=180)
        name, content = downloaded(notebook.page, notebook.menu("File", "Download"))
        expect(notebook.page.locator("#reminder")).to_be_hidden()
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / name).write_bytes(content)
    assert cli.main(["grade", str(tmp_path / "in"), f"--gradebook={tmp_path / 'g.csv'}"]) == 0
    [row] = read_gradebook(tmp_path / "g.csv")
    assert ("Ada" in row["student"], row["score"]) == (True, "1")


def test_the_home_page_alone_fetches_all_that_a_lesson_needs(device, host):
    home = open_home(device, host.url, "Ada")
    home.locator("#offline").wait_for()
    assert sum(host.sent) < 27e6
    host.sent.clear()
    notebook = LessonPage.from_card(home, "The virtual pet")
    notebook.wait_for_python()
    notebook.run(notebook.find("set_language"))
    notebook.append("virtual_pet.play()")
    notebook.page.get_by_label("Pet keys").first.wait_for()
    assert host.sent == []


def test_a_proxys_page_is_never_kept_in_place_of_a_file(device, host):
    host.proxy_blocks = "pyodide.asm.wasm"
    home = open_home(device, host.url, "Ada")
    fill = "import('./course/offline.js').then((offline) => offline.fillCache())"
    assert home.evaluate(fill) is False
    host.proxy_blocks = None
    assert home.evaluate(fill) is True
    start = "fetch('static/pyodide/pyodide.asm.wasm').then((file) => file.text()).then((text) => text.slice(1, 4))"
    assert home.evaluate(start) == "asm"


def test_a_second_tab_takes_the_lesson_with_all_its_work(device, host):
    first = LessonPage.open(device, host, PATH, "Ada")
    second = open_home(device, host.url, "Ada")
    card(second, ANNALYN).locator(".main").click()
    second.get_by_role("button", name="Leave it there").click()
    card(second, ANNALYN).locator(".main").click()
    second.get_by_text("already open in another tab").wait_for()
    first.page.evaluate("() => { window.setTimeout = () => {}; }")  # So only the move saves it.
    first.add_comment("from the first tab")
    second.get_by_role("button", name="Move it here").click()
    assert "# from the first tab" in LessonPage(second).text()
    assert "moved to another tab" in read_notice(first.page)


def test_a_tab_that_does_not_answer_loses_the_lesson_but_not_its_work(device, host):
    first = open_home(device, host.url, "Ada")
    first.add_init_script("window.BroadcastChannel = class extends EventTarget {};")
    frozen = LessonPage.from_card(first, ANNALYN)
    frozen.js("await app.commands.execute('docmanager:save'); window.setTimeout = () => {};")
    second = open_home(device, host.url, "Ada")
    card(second, ANNALYN).locator(".main").click()
    second.get_by_text("already open in another tab").wait_for()
    frozen.add_comment("too late")
    second.get_by_role("button", name="Move it here").click()
    LessonPage(second)
    assert "came too late" in read_notice(first)
    card(first, ANNALYN).get_by_text("Other versions", exact=True).click()
    assert (
        b"# too late"
        in downloaded(first, first.get_by_role("button", name="Download", exact=True))[1]
    )


def test_without_https_the_newest_tab_takes_the_lesson(device, host):
    device.add_init_script(
        "for (const name of ['locks', 'serviceWorker', 'storage']) delete Navigator.prototype[name];"
    )
    first = LessonPage.open(device, host, PATH, "Ada")
    first.add_comment("on plain http")
    assert "# on plain http" in LessonPage.open(device, host, PATH, "Ada").text()
    assert "moved to another tab" in read_notice(first.page)


def test_a_file_opens_in_its_own_lesson_and_what_it_replaces_is_kept(device, host):
    notebook = LessonPage.open(device, host, PATH, "Ada")
    page = notebook.page
    notebook.add_comment("at school")
    from_home = work_on(NOTEBOOKS / PATH, "at home")
    from_home["metadata"] = {"kernelspec": {"name": "conda-base-py", "display_name": "Conda"}}
    upload(page, "<b>100% (1).txt", b"\xef\xbb\xbf" + json.dumps(from_home).encode())
    assert read_notice(page).startswith("<b>100% (1).txt is now open")
    page.evaluate("() => { window.setTimeout = () => {}; }")  # So only the leaving saves it.
    notebook.add_comment("and after")
    notebook.reload()
    assert re.findall("# at school|# at home|# and after", notebook.text()) == [
        "# and after",
        "# at home",
    ]

    in_italian = json.dumps(work_on(ROOT / "tests/releases/1/it" / PATH, "a casa"))
    notebook.cells.first.evaluate(DROP, in_italian)
    assert IN_ITALIAN in read_notice(page)
    assert "# a casa" in notebook.text()

    notebook.go_home()
    expect(card(page, IN_ITALIAN)).to_contain_text("Continue")
    card(page, ANNALYN).get_by_text("Other versions", exact=True).click()
    page.get_by_role("link", name="Open", exact=True).click()
    assert "# at school" in LessonPage(page).text()
    notebook.go_home()
    card(page, ANNALYN).get_by_text("Other versions", exact=True).click()
    assert (
        b"# at home" in downloaded(page, page.get_by_role("button", name="Download", exact=True))[1]
    )
    page.get_by_role("button", name="Start again").click()
    assert "# at school" not in LessonPage(page).text()
    notebook.go_home()
    expect(card(page, ANNALYN).locator("details li")).to_have_count(2)


def test_bad_input_is_refused_with_its_cause(device, host):
    page = open_home(device, host.url, "Ada")
    whole = (NOTEBOOKS / PATH).read_bytes()
    for content, cause in [
        (b"", "is empty"),
        (b"%PDF-1.7\xff", "is not a notebook"),
        (b"null", "is not a notebook"),
        (whole[:2000], "damaged or incomplete"),
        (notebook_of(7), "damaged or incomplete"),
        (notebook_of("print(1)"), "not one of the lessons"),
        (notebook_of('unpack("dice", "")', model("can_spy")), "not one of the lessons"),
    ]:
        upload(page, "mine.ipynb", content)
        assert re.match(f"mine.ipynb .*{cause}", read_notice(page))
    page.goto(f"{host.url}lab/index.html?path=<i>gone.ipynb")
    assert read_notice(page) == "There is no notebook called <i>gone.ipynb here."
    expect(page.locator("#cards").get_by_text("Not begun yet")).to_have_count(6)


def test_a_save_that_fails_is_reported_and_the_work_can_be_downloaded(device, host):
    notebook = LessonPage.open(device, host, PATH, "Ada")
    notebook.js(
        "IDBObjectStore.prototype.put = () => { throw new DOMException('', 'QuotaExceededError'); };"
    )
    notebook.add_comment("no room")
    expect(notebook.page.get_by_text("could not save your work")).to_be_visible()
    assert b"# no room" in downloaded(notebook.page, notebook.page.locator("#hand-in"))[1]


def test_pupils_who_share_a_browser_each_have_their_own_work(device, host):
    device.add_init_script("navigator.storage.persist = () => { window.hasAsked = true; };")
    odd = "<img src=x> D'Angelo/../"
    notebook = LessonPage.open(device, host, PATH, "Ada")
    page = notebook.page
    notebook.add_comment("by Ada")
    page.get_by_role("button", name="Not you?").click()
    choose_name(page, " ada ")
    assert read_notice(page).startswith("Ada already has work here")
    choose_name(page, " ? ")
    assert "at least one letter" in read_notice(page)
    choose_name(page, odd)
    expect(page.locator("#pupil-name")).to_have_text(odd)
    assert page.evaluate("window.hasAsked")
    assert "# by Ada" not in LessonPage.from_card(page, ANNALYN).text()
    notebook.add_comment("by another")
    assert downloaded(page, page.locator("#hand-in"))[0] == "01_annalyn_img_src_x_D_Angelo.ipynb"

    page.add_init_script("const now = Date.now; Date.now = () => now() + 3600_000;")
    page.reload()  # An hour later, it asks again.
    expect(page.locator("#pupils button")).to_have_text([odd, "Ada"])
    choose_name(page, "Ada")
    assert re.findall("# by .*", LessonPage(page).text()) == ["# by Ada"]


def test_a_pupil_can_correct_their_name_and_remove_it(device, host):
    home = open_home(device, host.url, "Aad")
    home.evaluate("sessionStorage.clear()")  # As after half an hour.
    upload(home, "x.ipynb", work_on(NOTEBOOKS / PATH, "by Ada"))
    read_notice(home)
    assert "# by Ada" in LessonPage(home).text()
    LessonPage(home).go_home().locator("#edit-name").click()
    home.locator("#new-name").fill("Ada")
    home.get_by_role("button", name="Change it").click()
    expect(home.locator("#pupil-name")).to_have_text("Ada")
    expect(card(home, ANNALYN)).to_contain_text("Continue")
    home.locator("#edit-name").click()
    home.get_by_role("button", name="Remove it").click()
    home.get_by_role("button", name="Delete my name and my work").click()
    expect(home.locator("#who")).to_be_visible()
    expect(home.locator("#pupils li")).to_have_count(0)


def test_what_the_released_site_stored_opens_whole(device, host):
    storage = json.loads(RELEASED_STORAGE.read_bytes())
    files, checkpoints = storage["stores"]["files"], storage["stores"]["checkpoints"]
    for old_handout in (files["00_start_here.ipynb"], checkpoints["00_start_here.ipynb"][0]):
        old_handout["content"]["cells"][0]["source"] = "# Since corrected"
    flood = {"output_type": "stream", "name": "stdout", "text": "1\n" * 3_000_000}
    files["my notes.ipynb"]["content"]["cells"][0]["outputs"] = [flood]
    page = device.new_page()
    page.goto(host.url)
    page.evaluate(RESTORE, storage)

    page.goto(f"{host.url}lab/index.html?path=it/01_annalyn.ipynb")
    page.get_by_role("button", name="Zoë").click()
    notebook = LessonPage(page)
    assert "edizione" in read_notice(page)
    stored = files[f"it/{PATH}"]["content"]["cells"]
    assert notebook.sources() == ["".join(cell["source"]) for cell in stored]
    assert "✓ can_spy" in notebook.outputs(notebook.find("# mine"))
    expect(card(notebook.go_home(), IN_ITALIAN)).to_contain_text("1 of 5 right")
    assert "Since corrected" not in LessonPage.from_card(page, "Start here").text()
    notebook.go_home().locator("#others").get_by_role("link", name="Open").click()
    assert LessonPage(page).sources() == ['print("caffè")']
    assert notebook.outputs(0) == "[]"

    other = open_home(device, host.url, "Ben")
    expect(other.get_by_role("link", name="Begin")).to_have_count(6)
    expect(other.get_by_role("link", name="Continue")).to_have_count(0)


def test_a_corrected_handout_and_its_data_reach_every_pupil(chromium, tmp_path, monkeypatch):
    def publish(story):
        rules = 'def double(n):\n    """Return twice n."""\n    return 2 * n\n'
        source = f"# Dice\n\n{story}\n\n@setup\n\n@include name\n\n@exercise double"
        write_lesson("dice", rules, "Exercise(rules.double, [(1,), (2,)])", source)
        declaration = Path("dice/__init__.py").read_text("utf-8")[:-2] + ", files=['a.txt'])"
        fill(Path("dice"), {"__init__.py": declaration.encode(), "a.txt": story.encode()})
        assert cli.main(["build", "dice", "--open"]) == 0
        assert cli.main(["site", "site", "--lesson", "dice", "--solutions"]) == 0

    monkeypatch.chdir(tmp_path)
    publish("A tpyo.")
    with Host(tmp_path / "site") as host, new_device(chromium, host, locale="it-IT") as device:
        reader = LessonPage.from_card(open_home(device, host.url, "Ada"), "Dice")
        assert "A tpyo." in reader.text()
        reader.go_home()
        writer = open_home(device, host.url, "Ben")
        upload(writer, "x.ipynb", work_on("dice/dice.ipynb", "by Ben"))
        read_notice(writer)
        LessonPage(writer).add_comment("again")
        LessonPage(writer).wait_for_python()
        LessonPage(writer).run(LessonPage(writer).find("set_language"))
        LessonPage(writer).go_home().locator("#offline").wait_for()

        publish("No mistake.")
        host.sent.clear()
        assert "No mistake." in LessonPage.from_card(reader.page, "Dice").text()
        assert sum(host.sent) < 200_000
        reader.go_home()
        writer.reload()
        notebook = LessonPage.from_card(writer, "Dice")
        assert "has changed this lesson" in read_notice(writer)
        assert re.fullmatch(r"(?s)# Dice\s+No mistake.*# again.*# by Ben", notebook.text())
        assert (notebook.text().count("unpack("), notebook.text().count("def double")) == (1, 1)
        notebook.wait_for_python()
        expect(notebook.append("open('a.txt').read()")).to_contain_text("No mistake.")
        card(LessonPage(writer).go_home(), "Dice").get_by_text("Il notebook risolto").click()
        assert "return 2 * n" in LessonPage(writer).text()


def test_two_courses_on_one_host_leave_each_other_alone(device, host, tmp_path_factory):
    (host.folder / "other").symlink_to(built_site(tmp_path_factory))
    ours = LessonPage.open(device, host, PATH, "Ada")
    ours.add_comment("in our course")
    home = open_home(device, f"{host.root}other/", "Ada")
    assert "# in our course" not in LessonPage.from_card(home, ANNALYN).text()
    LessonPage(home).go_home().locator("#offline").wait_for()
    scopes = "async () => (await ServiceWorkerContainer.prototype.getRegistrations.call(navigator.serviceWorker)).map(each => each.scope)"
    assert sorted(home.evaluate(scopes)) == [f"{host.root}other/", host.url]
    ours.go_home().locator("#offline").wait_for()
    host.is_up = False
    assert "# in our course" in LessonPage.from_card(ours.page, ANNALYN).text()


def test_a_link_to_the_next_lesson_saves_this_one_and_a_forced_reload_keeps_the_worker(
    device, host
):
    notebook = LessonPage.open(device, host, PATH, "Ada")
    page = notebook.page
    notebook.add_comment("before the link")
    page.get_by_role("link", name="Start here").click()
    expect(page).to_have_title("Start here", timeout=90_000)
    page.go_back()
    assert "# before the link" in LessonPage(page).text()
    with page.expect_navigation():
        device.new_cdp_session(page).send("Page.reload", {"ignoreCache": True})
    LessonPage(page)
    assert page.evaluate("navigator.serviceWorker.controller?.state") == "activated"


def serious_violations(page):
    found = Axe().run(page, context=".site").response["violations"]
    return [each["id"] for each in found if each["impact"] in ("serious", "critical")]


def test_an_italian_pupil_on_a_small_dark_screen(chromium, host):
    phone = {"viewport": {"width": 480, "height": 800}, "locale": "it-IT", "color_scheme": "dark"}
    with new_device(chromium, host, **phone) as device:
        page = open_home(device, host.url, "Maria Antonietta De Santis Rossi")
        assert serious_violations(page) == []
        notebook = LessonPage.from_card(page, IN_ITALIAN)
        notebook.add_comment("piccolo")
        expect(page.locator("body")).to_have_attribute("data-jp-theme-light", "false")
        for width in (820, 480):
            page.set_viewport_size({"width": width, "height": 800})
            wait_until(lambda width=width: 0 <= width - notebook.panel.bounding_box()["width"] < 5)
            for part in ("#home", "#hand-in", "#open-file", "#reminder"):
                expect(page.locator(part)).to_be_in_viewport(ratio=1)
        expect(page.locator(".lm-MenuBar-item:visible")).to_have_text(
            ["File", "Edit", "Run", "Kernel"]
        )
        assert serious_violations(page) == []
        notebook.go_home().get_by_role("button", name="English").click()
        expect(card(page, ANNALYN)).to_contain_text("Begin")
        expect(card(page, IN_ITALIAN)).to_contain_text("Continue")
