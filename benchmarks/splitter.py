"""The Korean sentence splitter beside kss: boundary F1 and speed on ko_sentences.

kss needs python-mecab-ko, which cannot share an environment with mecab-ko, so it runs in `.venv-kss`.
Both sides first read the same movie reviews, as a running service would have, and then each passage once.
The garbage collector is paused for both, as it is in `explain`.
"""

import gc
import subprocess
from itertools import accumulate, pairwise

import orjson

from benchmarks.harness import ROOT, cpu_seconds, rows
from reviewlens.text import segment

KSS_PYTHON = ROOT / ".venv-kss" / "bin" / "python"
KSS = """
import gc, json, sys, time
from kss import Kss

(warm_up, texts), split = json.load(sys.stdin), Kss("split_sentences")
options = {"backend": sys.argv[1], "num_workers": 1}
for text in warm_up:
    split(text, **options)
gc.disable()
start = time.process_time()
sentences = [split(text, **options) for text in texts]
print(json.dumps([sentences, time.process_time() - start]))
"""


def kss(warm_up, texts, backend):
    run = subprocess.run(
        [KSS_PYTHON, "-c", KSS, backend],
        input=orjson.dumps([warm_up, texts]),
        capture_output=True,
        check=True,
    )
    return orjson.loads(run.stdout.splitlines()[-1])


def ours(warm_up, texts):
    for text in warm_up:
        segment(text, "ko")
    documents = []
    gc.disable()
    seconds = cpu_seconds(lambda: documents.extend(segment(text, "ko") for text in texts))
    gc.enable()
    return [sentences_of(document) for document in documents], seconds


def sentences_of(document):
    cuts = [0, *(document.starts[word] for word in accumulate(document.sentence_lengths[:-1])), None]
    return [document.text[start:end] for start, end in pairwise(cuts)]


def boundaries(passages):
    """Each boundary inside a passage, placed by the letters and digits before it."""
    found = set()
    for index, sentences in enumerate(passages):
        places = list(accumulate(sum(map(str.isalnum, sentence)) for sentence in sentences))
        found |= {(index, place) for place in places if 0 < place < places[-1]}
    return found


def main():
    passages = rows("ko_sentences", "test")
    texts = [passage["text"] for passage in passages]
    gold = boundaries(passage["sentences"] for passage in passages)
    warm_up = [row["text"] for row in rows("nsmc", "train", 5000)]
    runs = {"reviewlens": ours(warm_up, texts)}
    runs |= {f"kss, {backend}": kss(warm_up, texts, backend) for backend in ("mecab", "fast")}
    print(f"{len(texts)} passages, {len(gold)} boundaries\n")
    print("| splitter | precision | recall | F1 | characters a CPU second | time, against ours |")
    print("|---|---|---|---|---|---|")
    for name, (sentences, seconds) in runs.items():
        found = boundaries(sentences)
        right = len(found & gold)
        print(
            f"| {name} | {right / len(found):.3f} | {right / len(gold):.3f} "
            f"| {2 * right / (len(found) + len(gold)):.3f} | {sum(map(len, texts)) / seconds:,.0f} "
            f"| {seconds / runs['reviewlens'][1]:.1f} |"
        )

    # The passages take a tenth of a second, so a larger set gives the steadier ratio.
    reviews = [row["text"] for row in rows("naver_shopping", "test")]
    ratio = kss(warm_up, reviews, "mecab")[1] / ours(warm_up, reviews)[1]
    print(f"\nOn {len(reviews):,} shopping reviews, kss with mecab takes {ratio:.1f} times as long as ours.")


if __name__ == "__main__":
    main()
