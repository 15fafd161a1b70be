"""The options and the token of ``heldout serve``."""

import os

import pytest

from heldout import cli
from heldout.server.app import get_or_create_token


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        (["serve", "missing"], "There are no notebooks in"),
        (["check", "missing"], "There are no notebooks in"),
        (["serve", "--host", "127.0.0.1"], "--host needs --share"),
        (["serve", "--prefix", "/a b/"], "--prefix must be .* got '/a b/'"),
    ],
)
def test_invalid_arguments_exit_with_a_message(arguments, expected_message):
    with pytest.raises(SystemExit, match=expected_message):
        cli.main(arguments)


def test_token_is_reused_until_it_expires(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path))
    monkeypatch.delenv("HELDOUT_TOKEN", raising=False)
    token = get_or_create_token()
    assert get_or_create_token() == token
    os.utime(tmp_path / "heldout-token", (0, 0))
    assert get_or_create_token() != token


def test_configured_token_is_validated(monkeypatch):
    monkeypatch.setenv("HELDOUT_TOKEN", "week-1-lecture")
    assert get_or_create_token() == "week-1-lecture"
    monkeypatch.setenv("HELDOUT_TOKEN", "short")
    with pytest.raises(ValueError, match="HELDOUT_TOKEN must be at least 12"):
        get_or_create_token()
