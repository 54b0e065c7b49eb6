"""Which column holds which part of a review."""

import unicodedata
from collections.abc import Iterable, Sequence

from reviewlens.errors import InputError
from reviewlens.files.settings import NO_COLUMN, FileSettings

Layout = dict[str, str]
"""The column of each role that has one."""

# The usual names, best first, as `plain` spells them. Names on one line are equally good.
USUAL_NAMES = {
    "text": """
        text
        reviewtext reviewbody reviewcontent reviewcontents reviewcomment reviewstext
        리뷰내용 리뷰상세내용 리뷰본문 후기내용
        review verifiedreviews customerreview customerreviews 리뷰 후기 구매평 상품평 구매후기
        reviews body content contents comment comments commenttext message document fulltext 내용 본문 댓글
        sentence feedback customerfeedback
        """,
    "id": """
        reviewid reviewsid commentid 리뷰id 리뷰번호 리뷰글번호
        id idoid
        uuid
        """,
    "product": """
        productid 상품id 상품번호
        asin 상품코드 제품코드
        sku productsku
        itemid appid movieid businessid listingid hotelid
        parentasin asins
        product 상품 제품
        productname producttitle 상품명 제품명
        """,
    "timestamp": """
        timestamp unixreviewtime
        reviewdate reviewsdate 작성일시 등록일시 리뷰등록일 리뷰작성일
        createdat datecreated createddate created 작성일 작성일자 등록일 등록일자
        datetime date 날짜 일시 일자
        reviewtime reviewedat submittedat postedat publishedat dateposted datepublished at
        time
        """,
    "language": """
        language 언어
        lang languagecode reviewlanguage
        """,
    "label": """
        label 라벨 레이블
        sentiment polarity 감성 감정
        class target intent 분류
        """,
    "labels": "labels",
    "marks": """
        triples
        spans
        """,
    "rating": """
        rating reviewrating reviewsrating 평점 별점 구매자평점
        stars star starrating ratings overall reviewscore
        score 점수
        """,
}
_RANKS = {
    role: {name: rank for rank, line in enumerate(names.splitlines()) for name in line.split()}
    for role, names in USUAL_NAMES.items()
}
_LISTED_COLUMNS, _LISTED_CHARACTERS = 30, 40


class Columns:
    """Finds the columns of some roles, by the flags or else by their usual names."""

    def __init__(self, settings: FileSettings, roles: Sequence[str]) -> None:
        flags = {role: getattr(settings, f"{role}_column", None) for role in roles}
        self.named: Layout = {role: flag for role, flag in flags.items() if flag and flag != NO_COLUMN}
        self._usual = [role for role, flag in flags.items() if flag is None]
        self._claimed = {plain(name) for name in self.named.values()}

    def layout(self, names: Iterable[str]) -> Layout:
        """The column of each role. Two that are equally good are an error."""
        layout = {}
        for role, best in self.candidates(names).items():
            if len(best) > 1:
                way_out = f"Pass --{role}-column." if len(set(best)) > 1 else "Rename one of them."
                raise InputError(f"more than one column could be the {role}: {listed(best)}. {way_out}")
            layout[role] = best[0]
        return layout

    def candidates(self, names: Iterable[str]) -> dict[str, list[str]]:
        """The best columns of each role that has any."""
        spellings = [(name, plain(name)) for name in names]
        found = {}
        for role, flag in self.named.items():
            found[role] = [name for name, _ in spellings if name == flag] or [
                name for name, spelling in spellings if spelling and spelling == plain(flag)
            ]
        for role in self._usual:
            ranked = [
                (_RANKS[role][spelling], name.startswith("_"), name)  # Of "id" and "_id", the first.
                for name, spelling in spellings
                if spelling in _RANKS[role] and spelling not in self._claimed
            ]
            found[role] = [entry[2] for entry in ranked if entry[:2] == min(ranked)[:2]]
        return {role: best for role, best in found.items() if best}

    def guesses(self, layout: Layout) -> str:
        """For a message, the columns that neither a flag nor a name such as "text" or "product_id" chose."""
        return ", ".join(
            f'"{name}" as the {role}'
            for role, name in layout.items()
            if role not in self.named and plain(name) not in (role, f"{role}id")
        )

    def require(self, roles: Iterable[str], names: Iterable[str]) -> None:
        """Refuse a file in which only these roles were found, if it lacks the text or a named column."""
        for role in ("text", *self.named):
            if role not in roles:
                way_out = f"Pass --{role}-column with one of them."
                wanted = self.named.get(role, role)
                raise InputError(f'there is no column "{wanted}"; its columns are {listed(names)}. {way_out}')


def plain(name: str) -> str:
    """A name without case, spaces or punctuation, so that "Review Text" and review.text are reviewtext."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name[:200]).casefold()))


def listed(names: Iterable[str]) -> str:
    """Names for a message, cut short, since the first row of a file may be no header at all."""
    shown = [
        repr(name[:_LISTED_CHARACTERS])[1:-1] + "…" * (len(name) > _LISTED_CHARACTERS)
        for name in names
        if name
    ]
    return ", ".join(shown[:_LISTED_COLUMNS]) + ", …" * (len(shown) > _LISTED_COLUMNS) or "(none)"
