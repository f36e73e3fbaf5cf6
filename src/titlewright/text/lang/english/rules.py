"""English, as the checks and the generators need to know it."""

import re

from titlewright.text.lang.english.claims import Results, is_aim
from titlewright.text.lang.english.clauses import as_question, is_question, is_statement
from titlewright.text.lang.english.findings import reported_findings
from titlewright.text.lang.english.grammar import grammar_fault, lacks_verb
from titlewright.text.lang.english.naming import own_name
from titlewright.text.lang.english.words import ARTICLES, AUXILIARIES, CONJUNCTIONS, PREPOSITIONS
from titlewright.text.lang.rules import PUNCTUATION_CUT, Language

_OPEN_ENDED = (
    ARTICLES
    | CONJUNCTIONS
    | PREPOSITIONS
    | AUXILIARIES
    | frozenset(
        """that which whose who whom where when whether if than its their our his her your this
        these those using based versus compared including such very both either each not no non
        while because""".split()
    )
)
# A cut before one of these leaves a whole phrase. "Of", "on" and "to" complete the word before,
# and a comma alone may stand between adjectives.
_CUT = re.compile(
    rf"{PUNCTUATION_CUT}|,? (?=(?:in|for|with|via|using|through|under|from|by|at|during|after"
    r"|among|across|without|near|within|over|and|based on) )"
)
_NEEDS_PARTNER = re.compile(
    r"\b(?:between|both)\b(?!.* and )|^from\b(?!.* to )"
    r"|\b(?:effects?|impacts?|influence|role|comparison) of\b(?!.* (?:on|in|and|with|for) )",
    re.IGNORECASE,
)
_TAKES_OBJECT = re.compile(r"(?:ed|ly|al|ive|ous|ic|able|er|\bdue)$")
_NUMBER_WORDS = {
    word: str(value)
    for value, word in enumerate(
        "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
        "sixteen seventeen eighteen nineteen twenty".split(),
        start=2,
    )
} | {
    word: word
    for word in "thirty forty fifty sixty seventy eighty ninety hundred thousand million billion "
    "trillion dozen".split()
}
# Where British and American spellings differ: -ise, -ae-, -our, -lled.
_VARIANTS = re.compile(
    r"(?<=\w[iy])z(?=e|ing|ation)|(?<=\w)[ao](?=e\w\w)|(?<=\w\wo)u(?=r)|l(?=l(?:ed|ing))"
)
_FILLER = re.compile(
    r"(?:^|(?<=: ))(?:(?:an?|the|some) )?(?:brief |preliminary |detailed )?(?:stud(?:y|ies)"
    r"|investigations?|research|observations|notes?|remarks?|thoughts|report|examination)"
    r" (?:of|on|into|about|regarding)\b"
    r"|\b(?:a )?(?:new|novel) (?:approach|method|technique|way) (?:to|for|of)\b"
    r"|\b(?:the use of|in order to|with regard to|novel|innovative|groundbreaking|interesting"
    r"|cutting-edge|very(?! (?:high|low|large|long|small|short|early|late)))\b",
    re.IGNORECASE,
)
_METHOD = re.compile(
    r"\b(?:we|this (?:paper|work|study|article))\b.{0,30}\b"
    r"(?:propos|present|introduc|develop|design|use|appl[yi]|randomi|conduct|construct|deriv"
    r"|analy[sz]e|measur|compar|perform)"
    r"|\bour (?:method|approach|model|framework|algorithm)\b|^methods?\b|\bwere random",
    re.IGNORECASE,
)
_RESULT = re.compile(
    r"\b(?:show|find|found|demonstrate|prove|reveal|indicate|suggest|conclude|confirm|establish)"
    r"(?:s|d|ed|n)?\b|^(?:conclusions?|results?|findings|interpretation|in conclusion|overall)\b",
    re.IGNORECASE,
)

ENGLISH = Language(
    open_ended=_OPEN_ENDED,
    cut=_CUT,
    is_whole=lambda start: not (_NEEDS_PARTNER.search(start) or _TAKES_OBJECT.search(start)),
    number_words=_NUMBER_WORDS,
    framing=frozenset(
        """affect analysis approach effect evidence impact influence relationship role study use
        using""".split()
    ),
    design_words=frozenset(
        """randomized randomised blind blinded placebo crossover prospective retrospective cohort
        sectional multicenter multicentre meta""".split()
    ),
    negations=frozenset(["non", "anti"]),
    filler=_FILLER.findall,
    familiar_acronyms=frozenset("AIDS ATP EU GDP NASA PCR UK UN US USA UV WHO".split()),
    spelling_key=lambda word: _VARIANTS.sub(lambda found: "s" * (found.group() == "z"), word),
    own_name=own_name,
    contradiction=lambda sentences: Results(sentences).against,
    is_statement=is_statement,
    is_question=is_question,
    grammar_fault=grammar_fault,
    lacks_verb=lacks_verb,
    as_question=as_question,
    pointers=frozenset("we our it this these those such proposed".split()),
    findings=reported_findings,
    tells_method=lambda sentence: bool(_METHOD.search(sentence)),
    tells_result=lambda sentence: bool(_RESULT.search(sentence)) and not is_aim(sentence),
    is_aim=is_aim,
    qualifiers=frozenset(
        """not no nor neither never cannot t fail fails failed without lack if whether unless only
        may might could little rarely""".split()
    ),
    question_openings=("Does", "Do", "Can", "Is", "How does", "How do", "Why do"),
    links=("and", "with", "in"),
    conjunction=" and ",
)
