"""Decode the frame stores of a prerendered page."""

import base64
import json
import re

from tests.contract import decode_packet


def parse_stores(markup):
    """Return each widget's store in ``markup``, with its references resolved."""
    encoded_stores = re.findall(r'<template data-store="\d+">([^<]*)', markup)
    return [decode_packet(base64.b64decode(text)) for text in encoded_stores]


def list_states(store):
    return [frame["state"] for frame in store["frames"]]


def list_values(store, name):
    """Return the distinct values that the trait ``name`` has in a store."""
    return sorted({json.dumps(state[name]): state[name] for state in list_states(store)}.values())
