"""The short form of tests/bench/soak.py."""

from tests.bench.soak import Soak


def test_eight_sessions_stay_apart_and_recover_from_faults(fresh, site):
    soak = Soak(fresh, site, seed=1)
    try:
        soak.undisturbed(80)
        for fault in ("kill renderers", "fill the disk", "kill the helper"):
            soak.through(fault)
        assert soak.check_the_record() > 0
    finally:
        soak.workbench.kill()
