"""`SubgroupAudit`: a classifier's error rates by subgroup."""

lazy from .widget import SubgroupAudit

__all__ = ["SubgroupAudit"]
