"""Expand the series of a labelled incident into single occurrences."""

from datetime import timedelta

from offlocal.plugin import now


def expand_series(entries):
    """Yield the time and the fields of each occurrence, with `{{n}}` replaced in its message."""
    current_time = now()
    for entry in entries:
        count = entry.get("count", 1)
        step_minutes = (entry["minutes_ago"] - entry.get("until_minutes_ago", 0)) / max(count, 1)
        for index in range(count):
            fields = dict(entry)
            if fields.get("message"):
                fields["message"] = fields["message"].replace("{{n}}", str(1000 + index))
            yield current_time - timedelta(minutes=entry["minutes_ago"] - index * step_minutes), fields
