"""`NoFreeLunch`: inductive bias, on Boolean functions of three inputs."""

lazy from .widget import NoFreeLunch

__all__ = ["NoFreeLunch"]
