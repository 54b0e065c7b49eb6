"""Common English words whose dictionary entry misleads, or that say little. None has a polarity."""

from reviewlens.text.english.closed_classes import word_set

# The dictionary allows these as adjectives, but in a review they are nearly always nouns.
NOUNS = word_set(
    """side part cream material plastic video audio front nuts set home house reading chocolate head novel
    waste daughter cereal level salt wash wood chance shot subject party period flash liquid country ginger
    signal counter feeling acting adult seed record vegetable documentary content chemical living opening
    stock filling drawing cherry animal motor roast teen master corner dress trick afternoon plane stereo
    exterior interior number minute base game choice sound manual present remote top bottom future metal
    rubber glass steel leather cotton crackers trimmer mini junk garbage trash rubbish sony square
    shipping packing stitching pricing sizing"""
)
# Adjectives that say which one it is, not what it is like.
CLASSIFIERS = word_set(
    """new used old local extra regular original standard single left right forward daily given total multiple
    middle normal individual general specific final prior current former male female external internal
    opposite double initial maximum minimum available digital wireless cordless electric online similar
    actual recent usual everyday additional separate early earlier personal possible potential necessary
    supposed based included built-in medium black white red green blue brown yellow orange pink purple grey
    gray silver gold american italian french chinese japanese thai indian mexican english absolute major
    real different expected"""
)
# Verbs that are no keyword unless they are negated, as in "do not buy".
PLAIN_VERBS = word_set(
    """use make buy find see think say try look read come go take give want know need put keep purchase feel
    order add tell write start begin watch eat receive leave expect wear ship pay arrive pick believe decide
    send show call hear consider happen include provide appear sell continue bring mention mean realize notice
    guess ask choose own describe taste smell sound"""
)
# Nouns that name nothing that a shop could act on.
VAGUE_NOUNS = word_set(
    """thing stuff way time day week month year hour minute night morning afternoon lot bit kind sort type
    part fact reason point end rest side matter course example idea job use review reviewer star amazon item
    product number couple addition people person guy man woman boy girl wife husband son daughter kid child
    mother father mom dad sister brother family friend birthday christmas home god doctor look piece"""
)
