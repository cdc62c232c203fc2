"""The page of `lessons grade --watch`, on a teacher's laptop and phone."""

from playwright.sync_api import expect

from lessons_teacher.grading.grade import Graders
from lessons_teacher.grading.watch import Room
from tests.browser.jupyter import wait_until
from tests.grading.downloads import fill
from tests.grading.platforms.samples import WRONG
from tests.support import LESSONS


def test_a_class_of_30_is_in_view_and_no_name_is_broken(chromium, tmp_path):
    fill(tmp_path, {f"Maria Bianchi {n}/01_annalyn.ipynb": WRONG for n in range(30)})
    with Graders(LESSONS, 2) as graders:
        room = Room(tmp_path, LESSONS, LESSONS, graders)
        wait_until(lambda: room.update() and b"Students: 30" in dict(room.pages())["index.html"])
    html = dict(room.pages())["index.html"].decode().replace('until="0"', 'until="9e9"')
    with chromium.new_page(viewport={"width": 1366, "height": 657}) as page:
        page.set_content(html.replace('http-equiv="refresh"', ""))
        last = page.locator(".grid tbody tr").nth(29)
        expect(last).to_be_in_viewport(ratio=0.99)
        page.set_viewport_size({"width": 400, "height": 800})
        assert last.bounding_box()["height"] < 20
