"""Every patch and private hook of Jupyter, ipykernel and Voilà.

Each docstring gives the reason. ``tests/server/test_compat.py`` asserts the upstream behaviour
that each one relies on, so an upgrade that breaks a patch or makes it unnecessary fails a test.
There is one module per library so that a forked kernel does not import Voilà.
"""
