import shutil

from reviewlens import Explainer, ExplainSettings, digest


def digest_of(model, **settings):
    return (
        Explainer(ExplainSettings(model=(str(model),), device="cpu", **settings))
        .explain_text("good")
        .model.digest
    )


def test_every_setting_that_changes_a_result_changes_its_digest(tiny_folder, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.txt").write_text(name)
    (tmp_path / "synonyms.toml").write_text('a = ["b"]')
    changes = [
        {},
        {"method": "lrp"},
        {"scope": "review"},
        {"budget": 9},
        {"absent": "mask"},
        {"phrases": "values"},
        {"precision": "fp32"},
        {"classes": ("positive",)},
        {"max_words": 9},
        {"max_work_tokens": 999},
        {"synonyms": tmp_path / "synonyms.toml"},
        *({"block_list": tmp_path / f"{name}.txt"} for name in "ab"),
        *({"absent": "background", "background": tmp_path / f"{name}.txt"} for name in "ab"),
    ]
    assert len({digest_of(tiny_folder, **change) for change in changes}) == len(changes)


def test_settings_that_change_nothing_leave_it_alone(tiny_folder):
    assert digest_of(tiny_folder) == digest_of(tiny_folder, threads=1, budget=7, method="shapley")


def test_a_change_to_the_rules_for_text_changes_it(tiny_folder, tmp_path, monkeypatch):
    before = digest_of(tiny_folder)
    copy = shutil.copytree(digest.PACKAGE, tmp_path / "copy", ignore=shutil.ignore_patterns("builtin"))
    monkeypatch.setattr(digest, "PACKAGE", copy)
    monkeypatch.setattr(digest, "_rules", digest._rules.__wrapped__)
    assert digest_of(tiny_folder) == before
    with (copy / "text" / "english" / "sentences.py").open("a") as rules:
        rules.write("_OPEN_CLAUSES = set()\n")
    assert digest_of(tiny_folder) != before
