import random

import pytest

from offlocal.diagnosis.traffic import TrafficAnalyzer
from offlocal.plugin import RequestCount, Traffic

END = 1_800_000_000
INTERVAL_MINUTES = 5


def analyze_traffic(count_requests):
    """`count_requests(minutes_ago)` gives the successes and failures of one interval."""
    counts = [
        RequestCount((END - age * 60) * 1000, status, total)
        for age in range(2880, 0, -INTERVAL_MINUTES)
        for status, total in zip((200, 500), count_requests(age), strict=True)
    ]
    return TrafficAnalyzer(Traffic("requests", counts, start=(END - 2880 * 60) * 1000), END)


def test_an_increase_is_found_with_its_onset_despite_an_earlier_burst():
    analyzer = analyze_traffic(lambda age: (100, 30 if age <= 40 else 900 if 600 < age < 700 else 1))
    assert analyzer.find_failure_rate().onset == END - 40 * 60


def test_a_burst_that_ended_is_not_reported():
    assert analyze_traffic(lambda age: (100, 80 if 30 < age < 90 else 1)).find_failure_rate() is None


def test_a_high_rate_needs_no_baseline():
    rate = analyze_traffic(lambda age: (1, 9)).find_failure_rate()
    assert (rate.onset, rate.current.rate) == (None, 0.9)


@pytest.mark.parametrize("seed", range(20))
def test_random_variation_and_quiet_nights_raise_no_alarm(seed):
    generator = random.Random(seed)

    def count_requests(age):
        total = generator.binomialvariate(200, 0.02 if (age + seed * 70) % 1440 < 480 else 0.5)
        failures = generator.binomialvariate(total, 0.02)
        return total - failures, failures

    analyzer = analyze_traffic(count_requests)
    assert (analyzer.find_failure_rate(), analyzer.find_drop()) == (None, None)


def test_a_drop_is_found_with_its_onset():
    assert analyze_traffic(lambda age: (50 if age > 60 else 0, 0)).find_drop().onset == END - 60 * 60
