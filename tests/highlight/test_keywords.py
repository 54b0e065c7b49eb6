import pytest

from reviewlens.highlight.keywords import forms_of
from reviewlens.text import language_of, segment


def words_and_forms(text):
    language = language_of(text, None)
    return segment(text, language, casual=True).words, forms_of(language)


@pytest.mark.parametrize(
    ("keyword", "phrases"),
    [
        ("love", ["love", "absolutely LOVED it", "loves them", "loooove"]),
        ("not good", ["not very good", "isn't good", "isnt good", "isn´t good", "not so gooood"]),
        ("not work", ["doesn't work", "did not work at all", "not working"]),
        ("never recommend", ["would never recommend"]),
        ("no problem", ["no problems", "without any problem", "zero problems"]),
        ("cannot go wrong", ["can't go wrong"]),
        ("could be better", ["could be better", "could have been better"]),
        ("stop working", ["stopped working"]),
        ("fall apart", ["fell apart", "falls apart"]),
        ("run small", ["runs a little small"]),
        ("too small", ["way too small"]),
        ("waste of money", ["a waste of money"]),
        ("soft", ["wonderfully soft"]),
        ("poorly made", ["poorly made"]),
        ("break", ["broke", "breaks"]),
        ("not for me", ["definitely not for me"]),
        ("five star", ["Five stars"]),
        *[(word, [word, f"so {word}"]) for word in ("disappointed", "satisfied", "flattering", "pretty")],
        *[(word, [word]) for word in ("broken", "amazing", "best", "worse", "👍")],
        ("예쁘다", ["예뻐요", "너무 이쁘네요", "예쁩니다"]),
        ("만족", ["만족", "만족해요", "아주 만족스럽습니다"]),
        ("안 좋다", ["안 좋아요", "좋지 않아요", "안좋네요"]),
        ("마음에 들다", ["맘에 들어요", "마음에 듭니다", "맘에들어요"]),
        ("후회 없다", ["후회 없는", "후회가 없어요"]),
        ("아쉽다", ["조금 아쉬워요"]),
        ("고급스럽다", ["고급스럽습니다"]),
        ("깨지다", ["깨졌어요"]),
        ("비추천", ["완전 비추", "비추천"]),
        ("가벼웠으면 좋겠다", ["가벼웠으면 좋겠어요"]),
    ],
)
def test_an_opinion_is_named_by_its_dictionary_form_and_negation(keyword, phrases):
    for words, forms in map(words_and_forms, phrases):
        assert forms.opinion(words, 0, len(words)) == keyword


@pytest.mark.parametrize(
    ("text", "keyword"),
    [
        ("Batteries", "battery"),
        ("battery life", "battery life"),
        ("USB cables", "usb cable"),
        ("Bluetooth", "bluetooth"),
        *[(word, word) for word in ("pants", "jeans", "lens", "shipping", "headphones", "series")],
        ("apps", "app"),
        ("배송이", "배송"),
        ("내구성이", "내구성"),
        ("빠른배송", "배송"),
        ("배송도빠르고", "배송"),
        ("기사님이", "기사"),
        ("사이즈가", "사이즈"),
        *[(name, "") for name in ("Sarah", "Mike", "Sean Connery's", "송강호의", "민지씨가", "이영희님이")],
        ("김철수 기사님", "기사"),
    ],
)
def test_a_topic_is_its_noun_and_never_a_name(text, keyword):
    words, forms = words_and_forms(text)
    assert forms.topic(words) == keyword
