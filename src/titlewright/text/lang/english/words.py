"""English function words and plurals.

The stored word models and lexicons of every language were fitted with these, so unlike the other
English rules they apply to all texts. In another language they match next to nothing.
"""

from functools import lru_cache

ARTICLES = frozenset("a an the".split())
CONJUNCTIONS = frozenset("and or but nor versus vs".split())
PREPOSITIONS = frozenset(
    """about above across after against along among around as at before behind below between
    beyond by despite during for from in into near of on onto over per through throughout to
    toward towards under upon via with within without""".split()
)
AUXILIARIES = frozenset(
    """am is are was were be been being do does did has have had can could may might must
    shall should will would""".split()
)
STOP_WORDS = (
    ARTICLES
    | CONJUNCTIONS
    | PREPOSITIONS
    | AUXILIARIES
    | frozenset(
        """i we you he she it they us them him its our their his her your my this that these
        those there here which who whom whose what when where why how whether if than then so
        such also both each either not no s t very more most some any all only while because
        however thus therefore""".split()
    )
)


@lru_cache(maxsize=1 << 16)
def singular(word: str) -> str:
    """A lower-case word without its plural ending; a key for matching, not for showing."""
    if len(word) > 4 and word.endswith("ies"):
        return word[:-3] + "y"
    if word.endswith(("sses", "ches", "shes", "xes")):
        return word[:-2]
    if len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is")):
        return word[:-1]
    return word
