import shutil
from base64 import b64decode
from dataclasses import replace

import numpy as np
import pytest

from reviewlens.explainer import Explainer
from reviewlens.messages import Review
from reviewlens.models.bundle import open_bundle, save_bundle
from reviewlens.models.load import BUILTIN
from reviewlens.settings import ExplainSettings
from tests.report.results import content_of

TEXTS = [
    "배송 빠르고 정말 좋아요",
    "색이 예쁘고 정말 좋아요. 정말 만족합니다",
    "정말 최악이에요. 하루 만에 고장났어요",
]


def explain(model, **settings):
    explainer = Explainer(ExplainSettings(model=(str(model),), device="cpu", threads=1, **settings))
    return explainer.explain([Review(id, text) for id, text in enumerate(TEXTS)])


@pytest.fixture(scope="module")
def results():
    return explain("ko-reviews")


def test_each_row_of_a_built_in_cnn_adds_up_to_its_word_value(results):
    for page in content_of(results).reviews:
        heat = page.heat
        matrix = np.frombuffer(b64decode(heat.cells), np.int8).reshape(-1, heat.dimensions) * heat.step
        rounding = heat.step * heat.dimensions / 2
        assert matrix.sum(axis=1) == pytest.approx(results[int(page.id)].words.value, abs=rounding)


def test_frequency_and_weight_count_the_whole_group_and_not_only_the_sample(results):
    (page,) = content_of(results, sample=1).reviews
    for word, frequency, weight in zip(page.words, page.heat.frequency, page.heat.weight, strict=True):
        shares = []
        for each in results:
            words = each.words
            spans = zip(words.start, words.end, words.value, strict=True)
            sizes = [abs(value) for start, end, value in spans if each.text[start:end] == word]
            if sizes and each.label == page.label:
                shares.append(max(sizes) / max(map(abs, words.value)))
        assert (frequency, weight) == (len(shares), pytest.approx(np.mean(shares), abs=1e-3))


def test_only_the_bundle_with_the_results_digest_is_used(tmp_path):
    folder = shutil.copytree(BUILTIN / "ko-reviews", tmp_path / "own")
    manifest = open_bundle(folder).manifest
    save_bundle(
        folder, replace(manifest, thresholds=replace(manifest.thresholds, highlight=9)), manifest.files
    )
    results = explain(folder)

    without = content_of(results)
    assert [page.heat for page in without.reviews] == [None] * 3
    assert any("No heat map for 3 reviews" in note for note in without.notes)
    for given in (str(folder), f"ko={folder}"):
        assert all(page.heat for page in content_of(results, model=("en=some/hub-name", given)).reviews)


def test_a_partial_result_has_rows_for_its_explained_words_only():
    pages = content_of(explain("ko-reviews", max_words=3)).reviews
    assert all(0 < len(page.heat.words) == len(page.words) <= 3 for page in pages)
    assert all("Only the first" in page.summary[-1] for page in pages)


def test_another_family_has_no_heat_map_and_no_complaint():
    content = content_of(explain("ko-dnn"))
    assert not any(page.heat for page in content.reviews)
    assert not any("heat map" in note for note in content.notes)
