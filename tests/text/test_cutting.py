from itertools import accumulate, pairwise

import pytest

from reviewlens.text import language_of, pieces, segment


def stretches(document, lengths):
    parts = pieces(document)
    return ["".join(parts[start:end]).strip() for start, end in pairwise([0, *accumulate(lengths)])]


@pytest.mark.parametrize(
    "marked",
    [
        "It works. |Does it last? |Yes!",
        "Dr. Lee paid $3.50 for 2 lbs. of it, e.g. at amazon.com.",
        "It broke.|Never again",
        "It was... fine. |1. Cheap",
        "배송이 빨라요 |품질은 별로네요 |다시는 안 사죠",
        "바다 사진이 필요 없어요",
        "색이 예쁨 |품질도 좋음 |만족함",
        "쓰다 보니 뚜껑 열기 힘들어요",
        "좋아요 ㅎㅎ |또 살게요ㅠㅠ|근데 비싸요",
        "3.5점 줍니다. |1,000원 치고는 좋다",
        '친구가 "좋아요. 꼭 사요" 라고 했어요',
        "끈적임 없이 새것인 듯 깨끗하다. |만족한다.",
        "뚜껑이 깨졌어요(제 실수지만) |그래도 만족해요",
        "정말좋아요|배송도빨라요",
    ],
)
def test_sentences_end_at_the_bars(marked):
    text = marked.replace("|", "")
    document = segment(text, language_of(text, None))
    assert stretches(document, document.sentence_lengths) == [part.strip() for part in marked.split("|")]


@pytest.mark.parametrize(
    ("text", "lengths"),
    [
        ("Nice lid\nBad box", [2, 2]),
        ("The lid is\nvery nice", [5]),
        ("배송 최고\n품질 최악", [2, 2]),
        ("배송이\n빨라요", [2]),
    ],
)
def test_a_line_break_ends_a_sentence_unless_the_line_was_wrapped(text, lengths):
    assert segment(text, language_of(text, None)).sentence_lengths == lengths


@pytest.mark.parametrize(
    "marked",
    [
        "Terrible battery, |lovely screen",
        "It is cheap and light |but it broke |and I returned it",
        "I don't think I like it",
        "배송은 빠른데 |품질은 좋지 않아요",
        "잘 쓰고 있어요",
        "배송빠르고|좋아요",
    ],
)
def test_clauses_end_at_the_bars(marked):
    text = marked.replace("|", "")
    document = segment(text, language_of(text, None))
    assert stretches(document, document.clause_lengths) == [part.strip() for part in marked.split("|")]


def test_english_words_keep_their_inner_marks():
    words = segment("Don't buy: built-in mic's 3.5mm jack—see https://a.example/x?y=1.", "en").words
    expected = ["Don't", "buy", "built-in", "mic's", "3.5mm", "jack", "see", "https://a.example/x?y=1"]
    assert [word.form for word in words] == expected


def test_only_html_tags_are_left_out():
    assert [word.form for word in segment('<Up> <a href="x">is</a> <M', "en").words] == ["Up", "is", "M"]


def test_stop_tags_go_but_prefixes_and_negations_stay():
    words = segment("배송이 불만족, 안 예뻐요!", "ko").words
    assert [word.content for word in words] == [
        ("배송/NNG",),
        ("불/XPN", "만족/NNG"),
        ("안/MAG",),
        ("예쁘/VA",),
    ]
    assert words[-1].tokens == ("예쁘/VA", "어요/EF", "!/SF")
    assert words[-1].form == "예뻐요"


@pytest.mark.parametrize(
    ("text", "declared", "language"),
    [
        ("좋아요", "en-US", "en"),
        ("good", " KO_kr", "ko"),
        ("good", "kor", "ko"),
        ("gut", "de", "de"),
        ("좋아요", "", "ko"),
        ("좋아요", "und", "ko"),
        ("Très bon café", None, "fr"),
        ("👍 10/10", None, "en"),
        ("ㅋㅋㅋ", None, "ko"),
        ("\u110c\u1169\u11c2\u110b\u1161", None, "ko"),
        ("Samsung Galaxy S21 Ultra 좋아요", None, "ko"),
        ("iphone case 샀는데 very good 입니다", None, "ko"),
        ("品質 최고예요", None, "ko"),
        ("I love this 김치, it is so fresh", None, "en"),
        ("Broke at once ㅠㅠ", None, "en"),
        ("meh ¯\\_(ツ)_/¯", None, "en"),
        ("このiPhoneケースは最高です", None, "ja"),
        ("质量很好", None, "zh"),
        ("好", None, "und"),
        ("Отличный телефон Samsung", None, "ru"),
        ("منتج رائع", None, "ar"),
        ("ძალიან კარგი", None, "und"),
    ],
)
def test_language_is_the_declared_one_or_the_scripts(text, declared, language):
    assert language_of(text, declared) == language
