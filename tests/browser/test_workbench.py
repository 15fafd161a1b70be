"""The Workbench in a browser, from uploading a table to exporting the experiment record."""

import contextlib
import os
import re
import struct
import zlib

import nbformat
import pytest
from nbclient import NotebookClient
from tests.browser import launch
from tests.browser.workbench import WorkbenchDriver
from tests.workbench.tables import compare_project, make_customers, to_csv

import heldout as ho
from heldout.workbench import text

DASHBOARD = "notebooks/dashboards/workbench.ipynb"


@pytest.fixture
def frames(page):
    """The bytes of every WebSocket frame that the browser receives, with scenes decompressed."""
    received_frames = []

    def record_frame(frame):
        received_frames.append(data := frame.encode() if isinstance(frame, str) else frame)
        for start in re.finditer(rb"x[\x01\x5e\x9c\xda]", data):
            with contextlib.suppress(zlib.error):
                received_frames.append(zlib.decompressobj().decompress(data[start.start() :]))

    page.on("websocket", lambda socket: socket.on("framereceived", record_frame))
    return received_frames


@pytest.fixture
def driver(page, server, frames):
    page.goto(server.get_page_url(DASHBOARD))
    return WorkbenchDriver(page)


def test_a_file_becomes_a_record_and_a_notebook_that_runs(driver, tmp_path):
    table = make_customers().rename(columns={"sex": "$a_$ <i>x</i>"})
    table.to_csv(path := tmp_path / "churn.csv", index=False, sep=";", decimal=",")
    reference = ho.Workbench(path, "left", pos_label="yes", features=list(table)[1:5])
    best_score, score = reference.compare()["score"].max(), f"{reference.test().score:.3f}"

    driver.upload_file(path)
    driver.wait_for_text("churn.csv · 240 rows")
    driver.open_step("Question", "What do you want to predict?")
    driver.select_option("Predict", "left")
    driver.click_button("yes")
    driver.wait_for_text("$a_$ <i>x</i>")
    driver.answer_question("refund", "Too late")
    driver.accept_remaining_features()
    driver.open_step("Split", "Seal the test rows")
    assert "trains on" in driver.read_sentence("Sealed test")
    driver.open_step("Models", "Compare the models")
    assert f"{best_score:.3f}" in driver.read_sentence("does best")
    driver.open_step("Inspect", "See where it goes wrong")
    assert "You flag" in driver.read_sentence("Confusion matrix")
    driver.bench.get_by_role("textbox", name="Threshold").fill("0.25")
    driver.page.keyboard.press("Enter")
    driver.read_sentence("flag at 0.25")
    driver.open_step("Test", "Test once")
    driver.wait_for_text("test sealed")
    driver.click_button("Open the test")
    assert f"ROC AUC {score}" in driver.read_sentence("at a probability of 0.25")
    driver.open_step("Record", "Take it with you")

    record = driver.download_file("Download the record", tmp_path).read_text("utf-8")
    assert f"ROC AUC {score}" in record
    notebook = nbformat.read(driver.download_file("Download the notebook", tmp_path), 4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    assert f"{float(notebook.cells[-1].outputs[0].text.split()[0]):.3f}" == score


def test_no_test_score_or_label_is_sent_before_the_test_is_opened(driver, frames, tmp_path):
    table = make_customers()[["age", "refund"]]
    test_indices = ho.Workbench(table, "refund")._controller.project.experiment.test_indices
    table.loc[test_indices, "refund"] = 8_765_432.0
    table.to_csv(path := tmp_path / "refunds.csv", index=False)
    evaluation = compare_project(table, target="refund").test()
    score = text.format_score(evaluation.score, evaluation.metric)
    labels = [b"8765432", b"8,765,432", struct.pack("f", 8_765_432), struct.pack("d", 8_765_432)]

    driver.upload_file(path)
    driver.open_step("Question", "What do you want to predict?")
    frames.clear()  # without a target, the preview shows every column of the first rows
    driver.select_option("Predict", "refund")
    driver.wait_for_text("Features that exist")
    driver.accept_remaining_features()
    driver.open_step("Table", "Bring a table")
    assert "sealed" in driver.bench.locator(".hb-preview").inner_text()
    driver.open_step("Split", "Seal the test rows")
    driver.read_sentence("Sealed test")
    driver.open_step("Models", "Compare the models")
    driver.read_sentence("does best")
    driver.open_step("Inspect", "See where it goes wrong")
    driver.read_sentence("")
    driver.open_step("Test", "Test once")
    assert not [pattern for pattern in [score.encode(), *labels] if pattern in b"".join(frames)]
    driver.click_button("Open the test")
    driver.read_sentence(score)
    assert score.encode() in b"".join(frames)


@pytest.mark.parametrize(("options", "limit"), [([], 10), (["--max-upload-mb", 12], 12)])
def test_a_shared_server_shows_and_enforces_a_lower_upload_limit(page, tmp_path, options, limit):
    env = {**os.environ, "JUPYTER_RUNTIME_DIR": str(tmp_path)}
    (path := tmp_path / "large.csv").write_bytes(b"1,2\n" * 3_250_000)
    with launch.serve_course("--share", "--host", "127.0.0.1", *options, env=env) as server:
        page.goto(server.login_url)
        page.goto(server.get_page_url(DASHBOARD))
        driver = WorkbenchDriver(page)
        driver.wait_for_text(f"up to {limit} MB")
        driver.upload_file(path)
        driver.wait_for_text(f"The file has 13 MB, and the limit is {limit} MB")


def test_a_second_upload_over_ten_megabytes_replaces_the_first(driver, server, tmp_path):
    header, rows = to_csv(make_customers(1_000)).split(b"\n", 1)
    for name, copy_count in [("small.csv", 30), ("large.csv", 400)]:
        (path := tmp_path / name).write_bytes(header + b"\n" + rows * copy_count)
        driver.upload_file(path)
        driver.wait_for_text(f"{name} · {copy_count * 1_000:,} rows")
    assert path.stat().st_size > 11e6

    other_driver = WorkbenchDriver(driver.page.context.new_page())
    other_driver.page.goto(server.get_page_url(DASHBOARD))
    other_driver.wait_for_text("Choose a table first")

    (path := tmp_path / "bad.csv").write_text("a,b\n1,2\n3,4,5\n")
    driver.upload_file(path)
    driver.wait_for_text("bad.csv was not read. Line 3")
    assert "400,000" not in driver.bench.inner_text()
