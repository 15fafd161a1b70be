"""Exercises give feedback in the page, without a kernel."""

import pytest
from playwright.sync_api import expect

from heldout.exercises import Calculate, Choose, Explain, Guess, Sort


def render_exercises(page, *exercises):
    page.set_content("".join(exercise._repr_html_() for exercise in exercises))


def test_choose_explains_only_the_chosen_option(page):
    question = Choose("Which?", {"<b>x</b>": "It leaks.", "y": "It is fair."}, "y")
    render_exercises(page, question, question)
    page.get_by_text("<b>x</b>").first.click()
    page.get_by_role("radio").last.check()
    first, second = page.locator("form").all_inner_texts()
    assert "Not quite. It leaks." in first and "fair" not in first
    assert "Right. It is fair." in second and "leaks" not in second


def test_sort_shows_feedback_for_the_selected_category(page):
    render_exercises(page, Sort("Sort.", ["A", "B"], {"one": ("B", "It is second.")}))
    for index, expected_feedback in [(0, "Not quite. It is second."), (1, "Right. It is second.")]:
        page.get_by_role("radio").nth(index).check()
        assert expected_feedback in page.locator("form").inner_text()


@pytest.mark.parametrize(
    ("value", "unit", "answers_by_feedback"),
    [
        (2 / 3, "", {"Right": ["0.67", "2/3", "67 %", "0,667"], "precision": ["1/2"]}),
        (2 / 3, "", {"another digit": ["0.7"], "% sign": ["67"], "Check your": ["0.6", "7"]}),
        (4 / 3, "lunches", {"Right": ["1,333", "1 1/3", "1.33 lunches"], "Check your": ["11/3"]}),
        (-2.5, "", {"Right": ["-2 1/2", "−2,5"], "Check your": ["2.5"]}),
        (1250, "€", {"Right": ["1.250", "1,250", "€1250", "1 250 €"], "Check your": ["1.25"]}),
        (200 / 3, "%", {"Right": ["66,667", "66.7%"], "percentage": ["2/3"], "digit": ["67"]}),
    ],
)
def test_calculate_parses_common_number_formats(page, value, unit, answers_by_feedback):
    render_exercises(
        page, Calculate("How much?", value, "So.", unit=unit, mistakes={0.5: "It is precision."})
    )
    for expected_feedback, answers in (
        answers_by_feedback | {"Type a number": ["", "many", "1/0"]}
    ).items():
        for answer in answers:
            page.get_by_role("textbox").fill(answer)
            page.keyboard.press("Enter")
            expect(page.locator(".ho-reply:visible")).to_contain_text(expected_feedback)


def test_answers_are_hidden_until_revealed(page):
    render_exercises(
        page, Guess("How many?", 72.2, "By luck.", unit="%"), Explain("Why?", "Selection.")
    )
    page.get_by_role("slider").fill("55")
    text = page.locator("body").inner_text()
    assert "55%" in text and "72" not in text and "Selection" not in text
    page.get_by_text("Reveal").click()
    expect(page.locator(".ho-truth")).to_have_text("72%")
