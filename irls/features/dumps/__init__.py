"""Pass dumps: what each section is, and how a function differs from one to the next."""

from irls.features.dumps.sections import changed_nothing, section_title

__all__ = ["changed_nothing", "section_title"]
