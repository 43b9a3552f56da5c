from collections import Counter

import numpy as np
import pytest

from tui_ir.engine.arrays import add_up, contains


@pytest.mark.parametrize(("count", "size"), [(0, 9), (50, 200), (9000, 20_000), (9000, 10**7)])
def test_tallies_add_up_however_dense_their_keys(count, size):
    rng, tallies, expected = np.random.default_rng(size), [], Counter()
    for _tally in range(3):
        keys = np.unique(rng.integers(size, size=count, dtype=np.uint32))
        tallies.append((keys, rng.integers(-2, 3, len(keys))))
        expected.update(dict(zip(keys.tolist(), tallies[-1][1].tolist(), strict=True)))
    keys, sums = add_up(tallies)
    assert list(zip(keys.tolist(), sums.tolist(), strict=True)) == sorted(expected.items())


@pytest.mark.parametrize("wanted", [0, 10, 5000])
@pytest.mark.parametrize("members", [0, 10, 5000])
def test_membership_of_values_in_any_order(members, wanted):
    rng = np.random.default_rng(members + wanted)
    members = np.unique(rng.integers(8000, size=members, dtype=np.uint32))
    wanted = rng.integers(9000, size=wanted)
    assert contains(members, wanted).tolist() == np.isin(wanted, members).tolist()
