import numpy as np
import pytest
from scipy import stats
from support import schedule_for, settings_for

from thresholded_spectral.simulation.sampling import draw
from thresholded_spectral.simulation.trials import Trial, fit
from thresholded_spectral.studies.audit.shared.ordinary import OrdinarySample

LEVEL = 1e-3


def assert_standard_normal(values):
    count = values.size
    assert stats.kstest(values.ravel(), "norm").pvalue > LEVEL
    for power, mean, variance in ((1, 0, 1), (2, 1, 2), (4, 3, 96)):
        assert np.mean(values**power) == pytest.approx(mean, abs=4 * np.sqrt(variance / count))


@pytest.mark.parametrize(("points", "repetitions"), [(4096, 60), (1000, 100), (4, 2500)])
@pytest.mark.parametrize("noise_kind", ["bounded", "gaussian"])
def test_draws_have_the_right_law_at_the_largest_size(points, repetitions, noise_kind):
    size, settings = 10**18, settings_for(points=points, noise_kind=noise_kind)
    counts, sums = draw(settings, size, range(repetitions)).transpose(1, 0, 2)
    assert counts.sum(axis=1) == pytest.approx(size, rel=1e-14)
    deviations = (counts - size / points) / np.sqrt(size / points * (1 - 1 / points))
    # Among a few points the counts are correlated, so one of them stands for all.
    assert_standard_normal(deviations if points > 4 else deviations[:, -1])
    assert_standard_normal(sums / np.sqrt(counts))
    assert abs(np.mean(deviations * sums / np.sqrt(counts))) < 4 / np.sqrt(counts.size)


def test_small_draws_are_binomial_counts_of_signs():
    counts, sums = draw(settings_for(points=50), 100, range(400)).transpose(1, 0, 2)
    assert (counts.sum(axis=1) == 100).all()
    assert (np.abs(sums) <= counts).all()
    assert ((counts + sums) % 2 == 0).all()
    expected = stats.binom(100, 1 / 50).pmf(range(7))
    observed = np.bincount(np.minimum(counts, 7).astype(int).ravel())
    assert stats.chisquare(observed, counts.size * np.append(expected, 1 - expected.sum())).pvalue > LEVEL


def test_a_draw_depends_on_seed_points_size_and_repetition_alone():
    first = draw(settings_for(), 1000, range(3))
    assert np.array_equal(first[2:], draw(settings_for(beta=3, r=2, noise=9), 1000, [2]))
    assert not np.array_equal(first[0], first[1])
    assert not np.array_equal(first, draw(settings_for(seed=1), 1000, range(3)))


@pytest.mark.parametrize("tuning", ["calibrated", "unthresholded"])
def test_errors_on_the_finite_x_match_those_on_the_whole_interval(tuning):
    schedule, size, count = schedule_for(r=0.25, points=256), 100, 1000
    regime, estimator = schedule.regime, schedule.parameters("landweber", tuning, size)
    finite = fit(regime, size, draw(schedule.settings, size, range(count)), [Trial(estimator)])["error"][0]
    ordinary = [regime.error(OrdinarySample(regime, size, each).fit(estimator)) for each in range(count)]
    assert stats.ks_2samp(finite, ordinary).pvalue > LEVEL
    assert stats.ks_2samp(1.15 * finite, ordinary).pvalue < LEVEL
