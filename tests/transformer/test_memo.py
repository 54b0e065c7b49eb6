import numpy as np

from reviewlens.models.memo import Memo
from reviewlens.models.model import Rows


def recall(memo, ids):
    """Each id is a row whose output is itself. Returns the outputs, and the ids that had to be computed."""
    ids, computed = np.array(ids), []

    def compute(new):
        computed.extend(ids[new].tolist())
        return ids[new, None].astype(np.float32)

    outputs = memo.recall(Rows(ids, np.ones(len(ids), np.int64)), compute)
    return np.frombuffer(b"".join(outputs), np.float32).tolist(), computed


def test_repeated_rows_are_computed_once():
    memo = Memo()
    assert recall(memo, [5, 6, 5]) == ([5, 6, 5], [5, 6])
    assert recall(memo, [6, 7]) == ([6, 7], [7])
    assert memo.hits == 2


def test_full_memo_forgets_the_least_recently_used():
    memo = Memo(capacity_bytes=500)
    assert recall(memo, [1, 2, 3, 4])[0] == [1, 2, 3, 4]
    assert recall(memo, [1, 3, 4])[1] == [1]
