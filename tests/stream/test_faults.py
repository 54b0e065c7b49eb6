from tests.stream.chaos import FAULTS, run_chaos


def test_nothing_is_lost_doubled_or_miscounted_through_every_fault(tmp_path):
    verdict = run_chaos(tmp_path, records=4000, faults=FAULTS, seed=0, report=print)
    assert verdict.totals > 100
    assert verdict.faults == 0, verdict
