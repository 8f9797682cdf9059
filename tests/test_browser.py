"""The step-through page and the editor, in real Chromium."""

import json
import re
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

import planner

CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="the browser tests need Chromium on the PATH")
MARKUP = "</script><img src=x onerror=alert(1)>$x"
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser):
    """A page that must raise no error and ask nothing of any other host."""
    context, faults = (
        browser.new_context(viewport={"width": 1280, "height": 760}, has_touch=True),
        [],
    )
    page = context.new_page()
    page.on("pageerror", faults.append)
    page.on(
        "request",
        lambda r: (
            r.url.startswith(("http://127.0.0.1:", "file:", "blob:", "data:"))
            or faults.append(r.url)
        ),
    )
    yield page
    context.close()
    assert faults == []


@pytest.fixture(scope="module")
def address():
    command = [sys.executable, "-m", "planner", "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield server.stdout.readline().strip()
        server.terminate()


@pytest.fixture
def editor(page, address):
    page.goto(address)
    expect(page.locator("#verdict")).to_contain_text(re.compile("Passed|Keep"))
    return page


def open_steps(page, tmp_path, problem):
    lesson = planner.trace(problem)
    planner.export(lesson, tmp_path / "steps.html")
    page.goto((tmp_path / "steps.html").as_uri())
    return lesson


@pytest.mark.parametrize("name", ["puzzle", "three-goals", "navigation-grid"])
def test_the_page_replays_the_trace(page, tmp_path, name):
    lesson = open_steps(page, tmp_path, planner.load(f"example:{name}"))
    figures = set()
    for step in lesson.steps():
        assert [text.split()[0] for text in page.locator("#open li").all_inner_texts()] == [
            row.point for row in step.open
        ]
        assert page.locator("#closed li").all_inner_texts() == [row.point for row in step.closed]
        assert page.get_by_role("rowheader").count() == len(step.rows)
        figures.add(page.inner_html("#figure"))
        page.keyboard.press("ArrowRight")
    assert len(figures) == len(lesson.batches)
    expect(page.locator("#told")).to_contain_text(" → ".join(lesson.path))


def test_the_page_plays_goes_back_and_lights_an_edge(page, tmp_path):
    page.clock.install()
    open_steps(page, tmp_path, planner.load("example:puzzle"))
    page.tap("#play")
    page.clock.run_for(2600)
    page.tap("#play")
    reached = int(page.input_value("#slider"))
    page.tap("#back")
    assert int(page.input_value("#slider")) == reached - 1 >= 1
    page.hover("#rows tr:nth-child(2)")
    expect(page.locator("#lit")).to_have_attribute("d", re.compile(r"M\S+ \S+"))


def test_names_stay_text_in_the_page(page, tmp_path):
    open_steps(page, tmp_path, planner.Graph([("S", MARKUP, 1)], "S", MARKUP, title=MARKUP))
    page.keyboard.press("End")
    assert (
        page.inner_text("h1"),
        page.locator("#closed li").last.inner_text(),
        page.locator("img").count(),
    ) == (MARKUP, MARKUP, 0)


def download(editor, what):
    with editor.expect_download() as caught:
        editor.click(f"[data-download={what}]")
    return caught.value.path().read_bytes()


def pixel(editor, across, down):
    box = editor.locator("#canvas").bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def drag(editor, start, end):
    editor.mouse.move(*start)
    editor.mouse.down()
    editor.mouse.move(*end, steps=4)


def box_of(editor, selector):
    """In one step, as the drawing is replaced whenever the server answers."""
    return editor.evaluate("s => document.querySelector(s).getBoundingClientRect()", selector)


def centre(editor, selector):
    box = box_of(editor, selector)
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def expect_answer_for(editor, data):
    expect(editor.locator("#answer")).to_contain_text(
        f"{planner.solve(planner.loads(data)).length:.6g}"
    )


def test_drawing_dragging_deleting_and_undoing(editor):
    answer = editor.locator("#answer")
    editor.click("#new")
    expect(answer).to_contain_text("15.5 cm")
    editor.click("[data-tool=polygon]")
    for spot in (0.4, 0.3), (0.6, 0.3), (0.5, 0.8), (0.4, 0.3):
        editor.mouse.click(*pixel(editor, *spot))
    editor.click("[data-tool=wall]")
    for spot in (0.8, 0.1), (0.8, 0.6):
        editor.mouse.click(*pixel(editor, *spot))
    editor.keyboard.press("Enter")
    drawn = download(editor, "scene")
    scene = planner.loads(drawn)
    assert [shape.role for shape in scene.shapes] == ["obstacle", "wall"]
    assert not (scene.shapes[0].rings[0] % 0.5).any()
    expect_answer_for(editor, drawn)

    before = answer.inner_text()
    drag(editor, pixel(editor, 0.5, 0.4), pixel(editor, 0.3, 0.6))
    expect(answer).not_to_have_text(before)  # with the button still down
    editor.mouse.up()
    editor.keyboard.press("Delete")
    assert len(planner.loads(download(editor, "scene")).shapes) == 1
    editor.reload()
    for button in "#undo", "#undo", "#undo", "#redo":
        editor.click(button)
    assert download(editor, "scene") == drawn


def test_a_start_dragged_into_an_obstacle_gets_a_message(editor):
    drag(editor, centre(editor, "path.end"), centre(editor, ".obstacle"))
    expect(editor.locator("#answer")).to_contain_text("inside an obstacle")


def test_panning_and_zooming_leave_the_scene_alone(editor):
    before, box = download(editor, "scene"), box_of(editor, ".obstacle")
    drag(editor, pixel(editor, 0.02, 0.02), pixel(editor, 0.1, 0.1))
    editor.mouse.up()
    assert box_of(editor, ".obstacle")["x"] > box["x"] + 20
    editor.click("#zoom-in")
    assert box_of(editor, ".obstacle")["width"] > 1.3 * box["width"]
    assert download(editor, "scene") == before


def test_the_downloads_are_what_the_library_makes(editor, tmp_path):
    scene = planner.load("example:puzzle")
    editor.select_option("#paper", "letter")
    planner.worksheet(scene, tmp_path / "sheet.pdf", tmp_path / "key.pdf", paper="letter")
    planner.export(planner.trace(scene), tmp_path / "steps.html")
    for name in "sheet.pdf", "key.pdf", "steps.html":
        assert download(editor, name.split(".")[0]) == (tmp_path / name).read_bytes()


def test_a_file_keeps_its_properties_and_labels_and_a_bad_one_loses_nothing(editor, saved):
    document = json.loads(
        planner.dumps(
            planner.Scene([[(0, 0), (4, 0), (4, 4), (0, 4)]], (-2, 2), (6, 2), title=MARKUP)
        )
    )
    document["author"] = "kept"
    document["features"][0] |= {
        "id": 7,
        "properties": {"colour": "red", "labels": ["P", "<b>Q</b>", "R", "T"]},
    }
    editor.set_input_files("#file", saved(document))
    expect(editor.locator("#findings")).to_contain_text("several shortest paths")
    assert editor.locator("#canvas .finding").count() > 0
    assert (editor.input_value("#title"), editor.locator("img, #canvas b, #rows b").count()) == (
        MARKUP,
        0,
    )
    editor.set_input_files("#file", saved("{broken", "bad.json"))
    expect(editor.locator("#message")).to_contain_text("broken JSON at line 1")
    assert json.loads(download(editor, "scene")) == document

    editor.click("#message button")
    editor.mouse.click(*pixel(editor, 0.5, 0.5))
    editor.mouse.click(*centre(editor, ".corner"))
    editor.keyboard.press("Delete")
    edited = json.loads(download(editor, "scene"))["features"][0]
    assert edited["properties"] == {"colour": "red", "labels": ["<b>Q</b>", "R", "T"]}
    assert edited["geometry"]["coordinates"] == [[[4, 0], [4, 4], [0, 4], [4, 0]]]


def test_examples_open_and_puzzles_are_generated(editor):
    editor.select_option("#examples", "maze")
    expect_answer_for(editor, planner.examples()["maze"].read_bytes())
    editor.select_option("#generate", "puzzle easy")
    expect(editor.locator("#verdict")).to_contain_text("Passed")
    assert len(planner.trace(planner.loads(download(editor, "scene"))).expanded) in (4, 5)


def test_practice_hides_the_answer_and_is_marked(editor):
    lesson = planner.trace(planner.load("example:puzzle"))
    editor.click("#practise")
    expect(editor.locator(".route")).to_have_count(0)
    for mark in "path.end", "circle.end":
        editor.mouse.click(*centre(editor, mark))
    expect(editor.locator("#measured")).to_contain_text(f"Start to Finish: {lesson.rows[0].h}")
    for row in lesson.rows:
        for column, value in zip(
            ["point", "from", *"ghf"],
            [row.point, row.parent or "", row.g, row.h, row.f + (row.number == 2)],
        ):
            editor.get_by_label(f"Row {row.number + 1}, {column}", exact=True).fill(str(value))
    editor.reload()
    editor.click("#check")
    expect(editor.locator("#mistakes li")).to_have_text([re.compile("Row 3: The total")])
    editor.get_by_label("Row 3, f", exact=True).fill(str(lesson.rows[2].f))
    editor.click("#check")
    expect(editor.locator("#score")).to_contain_text("100%")


def test_both_pages_fit_a_phone(editor, tmp_path):
    editor.set_viewport_size({"width": 360, "height": 740})
    assert editor.evaluate("document.documentElement.scrollWidth") <= 360
    open_steps(editor, tmp_path, planner.load("example:puzzle"))
    editor.keyboard.press("End")
    assert editor.evaluate("document.documentElement.scrollWidth") <= 360


def test_two_tabs_do_not_write_over_each_other(editor, address):
    other = editor.context.new_page()
    other.goto(address)
    expect(other.locator(".obstacle")).to_have_count(4)
    editor.click("#new")
    expect(other.locator(".obstacle")).to_have_count(0)
    other.fill("#title", "Typed, and not yet left")
    other.reload()
    expect(other.locator("#title")).to_have_value("Typed, and not yet left")
    expect(other.locator(".obstacle")).to_have_count(0)
