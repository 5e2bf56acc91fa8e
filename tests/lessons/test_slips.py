"""Slips that were written without sight of the hints."""

from benchmarks import hints


def test_nine_in_ten_get_a_hint_and_none_is_marked_as_right():
    files = sorted(hints.SLIPS.glob("*.toml"))
    sources = [trial.source for file in files for trial in hints.trials(file)]
    assert len(sources) > 400
    assert hints.PASSES not in sources
    assert sources.count(hints.NO_HINT) < len(sources) / 10
