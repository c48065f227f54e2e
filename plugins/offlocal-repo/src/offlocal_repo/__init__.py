"""One git repository for offlocal, with no shell."""

from offlocal_repo.actions import provider

__all__ = ["provider"]
