"""Browser interactions with a Workbench on a served page."""

from pathlib import Path

from playwright.sync_api import expect
from tests.browser import launch

TIMEOUT_MS = 90_000


class WorkbenchDriver:
    def __init__(self, page):
        self.page, self.bench = page, page.locator(".hb")

    def wait_for_text(self, text):
        expect(self.bench).to_contain_text(text, timeout=TIMEOUT_MS)

    def upload_file(self, path):
        self.bench.locator(".hb-upload:not([aria-busy]) input").set_input_files(path)

    def click_button(self, name):
        self.bench.get_by_role("button", name=name, exact=True).click()

    def select_option(self, field, option):
        self.bench.get_by_label(field, exact=True).select_option(label=option)

    def answer_question(self, observation, answer):
        card = self.bench.locator(".hb-card").filter(has_text=observation).first
        card.get_by_role("button", name=answer).click()
        expect(card).not_to_contain_class("hb-open", timeout=TIMEOUT_MS)

    def accept_remaining_features(self):
        """Answer "Known in time" to every open predictor question."""
        cards = self.bench.locator(".hb-open").filter(has_text="Known in time")
        next_button = self.bench.get_by_role("button", name="Split the rows")

        def answer_next_question():
            for observation in cards.locator(".widget-html div div").all_inner_texts()[:1]:
                self.answer_question(observation, "Known in time")
            return next_button.is_enabled()

        launch.wait_until(answer_next_question)

    def open_step(self, step, heading):
        self.bench.locator(".hb-tabs").get_by_role("button", name=step).click()
        expect(self.bench.locator(".hb-title")).to_contain_text(heading, timeout=TIMEOUT_MS)

    def read_sentence(self, text):
        """Wait for a scene that contains this text, and return its sentence."""
        scene_locator = self.bench.locator(launch.RENDERED_SELECTOR).filter(has_text=text)
        return scene_locator.locator(".ho-sentence").inner_text()

    def download_file(self, name, output_directory):
        with self.page.expect_download() as download:
            self.bench.get_by_role("button", name=name).click()
        path = Path(output_directory, download.value.suggested_filename)
        download.value.save_as(path)
        return path
