"""Makes the built-in models with `reviewlens train`, from the sets whose terms allow their weights to ship.

    .venv/bin/python -m benchmarks.built_ins en-teacher en-wide en-reviews ko-teacher ko-reviews ko-dnn

Each goes to build/bundles/NAME, unless that exists. A student needs its teacher there first.
"""

import os
import re
import subprocess
import sys
import time
from functools import cache
from pathlib import Path

import orjson

from benchmarks.harness import ROOT, rows

BUNDLES = Path(os.environ.get("REVIEWLENS_BUNDLES", ROOT / "build" / "bundles"))
MARKED = ROOT / "worker" / "marked"
SCORED = [  # No row with one of these texts is trained on.
    *[
        (name, "test")
        for name in ("amazon", "womens_clothing", "dynasent", "dmaste", "naver_shopping", "nsmc")
    ],
    ("marked_en", "dev"),
    ("marked_ko", "dev"),
]
NAVER = "Naver shopping reviews, from github.com/bab2min/corpus (public domain)."
KOREAN = f"{NAVER} Naver sentiment movie corpus, from github.com/e9t/nsmc (CC0 1.0). Model-labelled marks."
ENGLISH = (
    "DMASTE (Xu et al. 2023, MIT). DynaSent (Potts et al. 2021), CEBaB (Abraham et al. 2022), Pros and Cons "
    "(Ganapathibhotla and Liu 2008), Customer Reviews (Hu and Liu 2004; Ding et al. 2008) and Sentiment "
    "Labelled Sentences (Kotzias et al. 2015), all CC BY 4.0. Women's E-Commerce Clothing Reviews "
    "(nicapotato) and Amazon Fine Food Reviews (McAuley and Leskovec 2013), CC0. Amazon Polarity (Zhang et "
    "al. 2015, Apache-2.0). Model-labelled marks. Fine-tuned from all-MiniLM-L6-v2 (Apache-2.0), and taught "
    "by a fine-tuned RoBERTa (MIT)."
)


def bare(row):
    return re.sub(r"\W", "", row["text"].lower())


@cache
def scored():
    return {bare(row) for name, split in SCORED for row in rows(name, split)} - {""}


def own(name):
    return list(map(orjson.loads, (MARKED / f"{name}.jsonl").read_bytes().splitlines()))


def labels(name, split="train"):
    """Texts and labels alone. With no label, the teacher's is used."""
    return [{"text": row["text"], "label": row.get("label")} for row in rows(name, split)]


def positive(reviews):
    return [row for row in reviews if row["label"] == "positive"]


def fewer_positive(reviews, most):
    return [row for row in reviews if row["label"] != "positive"] + positive(reviews)[:most]


def english_marks():
    """Every third dev row of DMASTE is kept back, for choosing thresholds."""
    return {
        "dmaste": rows("dmaste", "train") + [row for at, row in enumerate(rows("dmaste", "dev")) if at % 3],
        "marked": rows("marked_en", "train") + own("en-reviews"),
        "written": own("en-written"),
        "dynasent": labels("dynasent"),
    }


def korean_marks():
    return {"marked": rows("marked_ko", "train") + own("ko-reviews"), "written": own("ko-written")}


def english():
    return english_marks() | {
        "polarity": labels("amazon_polarity"),
        "food": fewer_positive(labels("fine_food"), 2000),
        "clothing": fewer_positive(labels("womens_clothing"), 2500),
        "praise": positive(labels("womens_clothing"))[2500:5200] + positive(labels("fine_food"))[2000:2600],
        "short": labels("pros_cons")[:9000]
        + labels("uci_sentences")
        + labels("hu_liu")
        + labels("cebab")[::3],
    }


def english_with_more_human_marks():
    """A file counts as the root of its size, so it counts for more as two."""
    files = english()
    marks = files.pop("dmaste")
    return {"dmaste-1": marks[::2], "dmaste-2": marks[1::2]} | files


def korean():
    return korean_marks() | {
        "shopping": labels("naver_shopping") + labels("naver_shopping_more"),
        "unlabelled": labels("naver_shopping_more", "unlabelled"),
        "films": labels("nsmc"),
    }


MINILM = "sentence-transformers/all-MiniLM-L6-v2"
DRAFT = ["--sample", "0", "--smoothness", "0"]  # For a model that is never explained.
TEACHER = ["--validation-share", "0.01", *DRAFT]
STUDENT = ["--validation-share", "0.01", "--teacher"]
PRUNED = ["--prune", "768", "--epochs", "3", "--threads", "2", "--sample", "100"]
RECIPES = {  # The files, and the flags of `train`.
    "en-teacher": (english_marks, [*TEACHER, "--encoder", "FacebookAI/roberta-base", "--epochs", "2"]),
    "ko-teacher": (korean_marks, [*TEACHER, "--encoder", "FacebookAI/xlm-roberta-base", "--epochs", "3"]),
    "en-wide": (
        english,
        [*STUDENT, BUNDLES / "en-teacher", "--encoder", MINILM, *DRAFT, "--epochs", "2"],
    ),
    "en-reviews": (
        english_with_more_human_marks,
        [*STUDENT, BUNDLES / "en-teacher", "--encoder", BUNDLES / "en-wide", *PRUNED, "--credit", ENGLISH],
    ),
    "ko-reviews": (
        korean,
        [*STUDENT, BUNDLES / "ko-teacher", "--encoder", "new", "--teacher-rows", "25000", "--credit", KOREAN],
    ),
    "ko-dnn": (
        lambda: {"shopping": rows("naver_shopping", "train")},
        ["--family", "polarity", "--credit", NAVER],
    ),
}


def trained(name, files, flags):
    """The bundle's folder. `files` has the rows of each file, by name."""
    folder = BUNDLES / name
    if not folder.exists():
        BUNDLES.mkdir(parents=True, exist_ok=True)
        paths = [BUNDLES / f"{name}.{file}.jsonl" for file in files]
        for path, content in zip(paths, files.values(), strict=True):
            path.write_bytes(b"\n".join(map(orjson.dumps, content)))
        start = time.perf_counter()
        command = ["train", *paths, "-o", folder, "--threads", "1", "--device", "cpu", *flags]
        subprocess.run([sys.executable, "-m", "reviewlens", *command], check=True, stdout=sys.stderr)
        print(f"{name} took {time.perf_counter() - start:.0f} seconds to train.", file=sys.stderr)
    return str(folder)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        sets, flags = RECIPES[name]
        trained(
            name, {file: [r for r in part if bare(r) not in scored()] for file, part in sets().items()}, flags
        )
