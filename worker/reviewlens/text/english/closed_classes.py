"""The words of English grammar, for ending clauses and trimming keywords. None has a polarity."""

from reviewlens.text.document import Role


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


DETERMINERS = word_set(
    "a an the my your his her its our their this these those any some each every another no"
)
SUBJECTS = word_set("i you he she it we they who i've i'd i'll you'll you've we've they've it'll ive")
OBJECTS = word_set("it them me him us you")
MODALS = word_set("will would can could shall should may might must do does did 'll 'd to ca wo please")
COPULAS = word_set(
    """am is are was were be been being 's 're 'm it's that's i'm im they're you're we're he's she's
    there's isn't aren't wasn't weren't isnt arent wasnt werent seem seems seemed become becomes became"""
)
PREPOSITIONS = word_set(
    """about above across after against along among around as at before behind below beside besides between
    beyond by during for from in inside into near of on onto outside per since than through throughout
    till toward towards under until upon via with within"""
)
_OTHERS = word_set(
    """if that which what when where why how whom whose me him us them mine yours ours theirs myself
    yourself himself herself itself ourselves themselves there here then now also just even still only ever
    again already always often sometimes usually once twice soon later ago today yesterday tomorrow have has
    had having 've done doing get gets got gotten getting all both either other others such same own one
    ones two three four five six seven eight nine ten first second third few several many more most less
    least much lot lots something anything everything someone anyone everyone somebody anybody everybody
    anywhere everywhere somewhere else etc oh ah um yes yeah maybe perhaps probably actually basically
    anyway instead therefore thus whether whatever whenever let let's what's here's he'd she'd we'd they'd
    you'd we'll they'll cannot going gonna next overall almost thats whoever otherwise ie anymore exactly
    certainly recently mostly nearly normally generally obviously literally personally originally apparently
    currently previously honestly indeed unlike whatsoever past due last previous whole entire main certain
    particular various able sure likely together finally initially eventually"""
)
_NEGATIONS = word_set(
    """not no never n't nt cannot without hardly barely scarcely neither nor nothing none nobody zero
    dont doesnt didnt cant couldnt wont wouldnt shouldnt isnt arent wasnt werent hasnt havent hadnt aint"""
)
_DEGREES = word_set(
    """very really so too quite pretty extremely incredibly absolutely totally completely utterly highly
    super rather fairly somewhat slightly truly especially particularly entirely overly way kinda bit
    definitely simply seriously terribly awfully exceptionally remarkably surprisingly amazingly
    ridiculously insanely unbelievably thoroughly relatively more most less least much far little"""
)
_CONJUNCTIONS = word_set("but however although though whereas while yet because except unless despite")
_PARTICLES = word_set("up down out off over away back apart enough")

_CLASSES: list[tuple[frozenset[str], Role]] = [
    (SUBJECTS | MODALS | PREPOSITIONS | _OTHERS, "function"),
    (DETERMINERS, "determiner"),
    (COPULAS | {"and", "or"}, "link"),
    (_PARTICLES, "auxiliary"),
    (_CONJUNCTIONS, "conjunction"),
    (_DEGREES, "degree"),
    (_NEGATIONS, "negation"),
]
ROLES: dict[str, Role] = {word: role for words, role in _CLASSES for word in words}

RATINGS = word_set("zero one two three four five 0 1 2 3 4 5")
ABBREVIATIONS = word_set("mr mrs ms dr prof st vs approx vol pp jr sr mt e.g i.e cf")
UNITS = word_set("etc oz lb lbs ft in inc co ltd no min mins hr hrs sec pkg qt")
DANGLING = word_set("and or but while that the an my of just please")  # A phrase sounds cut off on these.
