"""Regenerate the gallery's and the README's images: ``python -m tests.browser.gallery``."""

import io

from PIL import Image
from tests.browser import launch, slides
from tests.browser.harness import WidgetHarness
from tests.browser.screenshots import capture_widget
from tests.browser.workbench import WorkbenchDriver
from tests.lectures.notebook_runner import ROOT

import heldout as ho

#: The panels in each widget's thumbnail.
THUMBNAIL_PANELS = {
    "BiasVarianceCurve": ["curve"],
    "CalibrationExplorer": ["reliability", "cases"],
    "ClusterExplorer": ["map"],
    "ConfusionMatrixExplorer": ["matrix"],
    "InterventionExplorer": ["intervene"],
    "LeakageLab": ["mechanism"],
    "LineFitter": ["fit"],
    "LossExplorer": ["cases"],
    "ModelComparison": ["difference"],
    "NextWordExplorer": ["text"],
    "NoFreeLunch": ["labels"],
    "RewardExplorer": ["world"],
    "RuleVsModel": ["learned"],
    "SelectionBias": ["scores"],
    "ShiftExplorer": ["world"],
    "SplitVisualiser": ["rows"],
    "SubgroupAudit": ["cases"],
    "ThresholdExplorer": ["cases"],
    "TuningExplorer": ["curve"],
}
THUMBNAIL_CSS = """body{padding:14px 18px!important}
main{height:372px!important;--ho-size:15px!important}
.ho-sentence,.ho-controls,.ho-footer,.ho-title{display:none!important}"""


def save_png(png, path):
    path.parent.mkdir(exist_ok=True)
    Image.open(io.BytesIO(png)).convert("RGB").save(path, optimize=True)


def get_file_stem(name):
    return getattr(ho, name).__module__.split(".")[2].replace("_", "-")


def main():
    with launch.launch_chromium() as browser:
        for name, panels in THUMBNAIL_PANELS.items():
            page = browser.new_page(viewport={"width": 640, "height": 400})
            harness = WidgetHarness(page, getattr(ho, name)(panels=panels), as_slide=True)
            page.add_style_tag(content=THUMBNAIL_CSS)
            harness.wait_until_idle()
            path = ROOT / f"notebooks/dashboards/thumbnails/{get_file_stem(name)}.png"
            save_png(page.screenshot(animations="disabled"), path)
            page.close()
        for name, view in [
            ("ThresholdExplorer", "light"),
            ("SplitVisualiser", "light"),
            ("BiasVarianceCurve", "dark"),
        ]:
            save_png(
                capture_widget(browser, getattr(ho, name)(), view),
                ROOT / f"docs/pictures/{get_file_stem(name)}.png",
            )
        with launch.serve_course() as server:
            capture_pages(browser, server)


def capture_pages(browser, server):
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    slides.open_page(page, server.get_page_url("slides/03-generalisation.ipynb"))
    for _ in slides.iterate_slides(page, slide_numbers=[7]):
        save_png(page.screenshot(animations="disabled"), ROOT / "docs/pictures/slide.png")

    page.set_viewport_size({"width": 1000, "height": 900})
    page.goto(server.get_page_url("notebooks/dashboards/workbench.ipynb"))
    driver = WorkbenchDriver(page)
    driver.click_button("Students at risk")
    driver.open_step("Question", "What do you want to predict?")
    driver.accept_remaining_features()
    driver.open_step("Models", "Compare the models")
    driver.read_sentence("does best")
    driver.bench.evaluate("bench => { bench.style.padding = '24px'; scrollTo(0, 0) }")
    box = driver.bench.bounding_box()
    png = page.screenshot(clip={**box, "height": box["width"] * 10 / 16}, full_page=True)
    save_png(png, ROOT / "notebooks/dashboards/thumbnails/workbench.png")


if __name__ == "__main__":
    main()
