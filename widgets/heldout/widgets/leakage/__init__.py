"""`LeakageLab`: data leakage and its effect on validation scores."""

lazy from .widget import LeakageLab

__all__ = ["LeakageLab"]
