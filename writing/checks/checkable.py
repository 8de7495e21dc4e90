"""Decides whether a sentence states a fact. The writer's word for it is not taken.

A sentence is checkable unless it can be shown to be a label, an open question or a transition.
"""

import re
from itertools import pairwise

import simplemma

from common.english.accusations import accusation
from common.english.clauses import is_english
from common.english.lexicon import ABSOLUTE, ROLES, phrases
from common.english.quantities import find_quantities
from common.english.tokens import WORD
from writing.checks.frames import beyond_attribution
from writing.checks.overlap import content_stem, stem_set, words_outside
from writing.checks.rules.names import names
from writing.draft import NOT_ESTABLISHED, Sentence

_OF_THE_TEXT = stem_set(
    """question answer matter issue point topic subject story picture detail difference different differ vary
    distinction contrast comparison compare example case part piece article section review explainer table
    summary overview reader reading read word wording language print fine small policy document terms look
    turn begin start follow come go bring lead raise leave remain next first second third last final finally
    another one two thing way side end rest whole half short long simple simply straightforward complicated
    complex clear unclear clearer murky murkier obvious easy hard tricky important worth close closer closely
    careful carefully consider take note noting ask know understand see mean depend explain say tell show set
    lay cover examine describe summarise here below above now less least much far elsewhere else again similar
    approach step back catch twist caveat wrinkle nuance key main big bigger broad practice fact however
    meanwhile sound seem might get make mind bear let us company service app provider stand interesting happen
    work put together context background attention deserve place order move things quite rather little bit
    further deeper dig sense lie devil always everything enough theory separate apart"""
)
_PIVOT = phrases(r"""(?:takes? an? )?(?:another|different|separate) (?:matter|story|question|issue|case|
    approach|tack|picture), (?:picture|story|answer|question|details?|wording|language|distinction)s? (?:is|
    are|gets?|becomes?|differs?|changes?|matters?|depends?|var(?:y|ies)|turns?),
    (?:worth|deserves?) (?:a|reading|closer), comes? (?:next|first|last), is next, where (?:things|it) gets?,
    raises? (?:\w+ ){0,3}questions?, complicates? (?:the picture|matters|things)""")
_SIGNPOST = re.compile(
    r"(?:(?:but|and|so|now|next|first|second|then|finally|below),? )*(?:here(?: is| are|['’]s)|consider|take|"
    r"(?:start|begin) with|turn(?:ing)? (?:now )?to|(?:now|on|back) (?:to|for)|then there(?: is| are|['’]s)|"
    r"let(?:['’]s| us) (?:\w+ ){1,2}(?:at|to|with)|(?:that|this|which) (?:brings us to|"
    r"leaves|raises the question)|"
    r"(?:this|the next|the following|the) (?:\w+ )?(?:section|article|piece|explainer|table|"
    r"review)(?: below)? "
    r"(?:looks at|covers|examines|explains|compares|sets out|turns to|summari[sz]es|shows|asks)|"
    r"(?:we|to) (?:now )?(?:turn to|look at|understand|see)|"
    r"the (?:\w+ )?question(?:, then,)? is|what follows is)\b",
    re.IGNORECASE,
)
_ACTORS = re.compile(
    r"Subject|\b(?:[Aa]ll|[Mm]ost|[Nn]o|[Ff]ew|[Mm]any|[Nn]one|[Nn]either|[Bb]oth)\b(?! the)"
)
_ASKING = phrases(r"what, how, when, where, who, which, whether")
_LOADED_QUESTION = phrases(r"""did you know, (?:is|are|was|were|does|do|did|has|have|would|wo|should)n't,
    given that, now that, since, because, despite, even though, although, the fact that,
    how (?:can|could|dare|come)(?! I| you| users), why(?! (?:does |do )?(?:\w+ ){1,3}matters?| now),
    (?:realis|realiz|knew|surpris|wonder)\w*(?: \w+)? that, (?:stop|start|begin|admit)\w* \w+ing, right(?=\?),
    (?<=, )(?:which|who|whose), who knew""")
_AUXILIARY = phrases(
    r"""is, are, was, were, has, have, had, does, do, did, will, may, might, can, cannot, must, \w+n't"""
)
_NEUTRAL_ACTS = stem_set("use store work protect keep delete handle compare differ do treat manage respond")
_DESCRIBES = re.compile(r"\w,? (?:which|who|whose) (?!\w+\?)\w")
_SOMEBODY = phrases("he, she, him, his, her, they")
_BEFORE_A_NOUN = phrases(
    r"""a, an, the, more, most, and, or, of, on, in, for, to, with, about, after, before, your, their, its,
    \w+'s"""
)


def is_checkable(sentence: Sentence, subjects: list[str], vocabulary: frozenset[str] | None = None) -> bool:
    """`vocabulary` is the stems that the evidence uses. A label may only name its topics."""
    text = sentence.text.strip()
    if not WORD.search(text) or text.rstrip(".").casefold() == NOT_ESTABLISHED.casefold():
        return False
    if sentence.role == "cell" or (accusation(text) and not _names_a_topic(sentence, vocabulary)):
        return True
    unnamed = text
    for subject in subjects:
        unnamed = unnamed.replace(subject, "Subject")
    if not is_english(text):
        return bool(re.search(r"\d", unnamed)) or (sentence.role == "body" and not text.endswith("?"))
    unnamed = re.sub(r"^(?:(?:Part|Step) )?\d{1,2}[.):] ", "", unnamed)
    if sentence.role != "body" and not _ASKING.match(text) and _DESCRIBES.search(text):
        return True
    if vocabulary is not None and _brings_its_own_words(sentence, "Subject" in unnamed, vocabulary):
        return True
    if sentence.role == "column" or (sentence.role == "row" and not names(f"so {unnamed}")):
        # A header is completed by its cells, and is checked with them.
        return not unnamed.endswith("?") and bool(_AUXILIARY.search(unnamed)) and _has_a_figure(unnamed)
    pieces = re.split(r"(?<=[.?!:;]) | [—–] |—", unnamed)
    return any(_states_a_fact(piece, is_label=sentence.role != "body") for piece in pieces)


def is_question(text: str) -> bool:
    """In form, with or without its question mark."""
    return text.endswith("?") or bool(_ASKING.match(text))


def _brings_its_own_words(label: Sentence, names_a_subject: bool, vocabulary: frozenset[str]) -> bool:
    """ "Acme's secret data grab" has no verb, and still says something that the evidence has no word for."""
    is_headline = label.role == "headline"
    if label.role in ("body", "column") or label.text.endswith("?") or not (names_a_subject or is_headline):
        return False
    own = beyond_attribution(label.text, vocabulary | _OF_THE_TEXT | _NEUTRAL_ACTS)
    return len(own) > is_headline + bool(_ASKING.match(label.text))


def _names_a_topic(sentence: Sentence, vocabulary: frozenset[str] | None) -> bool:
    """ "The fraud charges" heads a part of a story whose evidence is about them, and accuses nobody anew."""
    text = sentence.text
    is_bare = sentence.role in ("heading", "column", "row") and not (names(text) or _has_verb(text))
    return is_bare and vocabulary is not None and not beyond_attribution(text, vocabulary | _OF_THE_TEXT)


def _states_a_fact(text: str, is_label: bool) -> bool:
    if text.rstrip('”"’ ').endswith("?"):
        return _presupposes(text)
    if _has_a_figure(re.sub(r"\b(?:19|20)\d\d\b", "", text) if is_label else text):
        return True
    return _label_asserts(text) if is_label else not _is_transition(text)


def _has_a_figure(text: str) -> bool:
    return any(figure.unit or figure.value > 10 for figure in find_quantities(text))


def _presupposes(question: str) -> bool:
    """ "Why does Acme sell recordings?" says that it does. "Does it?" says nothing."""
    if _LOADED_QUESTION.search(question):
        return not re.fullmatch(r"(?:\w+,? )?why(?: not| is that)?\?", question, re.IGNORECASE)
    return bool(_ASKING.match(question)) and any(
        x.unit != "day" and x.value > 10 for x in find_quantities(question)
    )


def _label_asserts(text: str) -> bool:
    if ABSOLUTE.search(text) and not _ASKING.match(text):
        return bool(words_outside(text, _OF_THE_TEXT))
    if re.match(r"how (?!long|much|many|often|to\b)", text, re.IGNORECASE):
        return "Subject" in text and _has_verb(text[4:], _NEUTRAL_ACTS)
    return not _ASKING.match(text) and _has_verb(text) and not _is_transition(text)


def _has_verb(text: str, neutral: frozenset[str] = frozenset()) -> bool:
    """In a heading, where most words could be nouns: a verb follows a noun and is seldom the last word."""
    if _AUXILIARY.search(text):
        return True
    words = WORD.findall(text)
    for position, (before, word) in enumerate(pairwise(words), 2):
        is_last = position == len(words)
        after_subject = (
            before == "Subject" or before.lower() in ROLES or (before.endswith("s") and word[-1] != "s")
        )
        inflected = (
            word.endswith(("s", "ed")) or content_stem(word) != word.lower()[: len(content_stem(word))]
        )
        if _BEFORE_A_NOUN.fullmatch(before) or word.endswith("ing"):
            continue
        if not _can_be_a_verb(word) or content_stem(word) in neutral:
            continue
        if before == "Subject" and not (inflected and words_outside(word, _OF_THE_TEXT - stem_set("lie"))):
            continue
        is_past = inflected and not word.endswith("s") and not _BEFORE_A_NOUN.fullmatch(before)
        if (
            after_subject
            or is_past
            or (inflected and not is_last and words[position].lower() not in ("and", "or", "of"))
        ):
            return True
    return False


def _can_be_a_verb(word: str) -> bool:
    """Whether the dictionary has it with "-ing"."""
    lemma = simplemma.lemmatize(word.lower(), lang="en")
    forms = (lemma, lemma.removesuffix("e"), lemma + lemma[-1], lemma.removesuffix("ie") + "y")
    return bool(content_stem(word)) and any(simplemma.is_known(f"{form}ing", lang="en") for form in forms)


def _is_transition(text: str) -> bool:
    new = [word for word in words_outside(text, _OF_THE_TEXT) if word != "Subject"]
    if signpost := _SIGNPOST.match(text):
        rest = text[signpost.end() :]
        if re.search(r"\b(?:that|which|who|because|why|fact)\b(?<!^ which)|, (?:an?|the) ", rest) and new:
            return False
        return bool(_ASKING.search(rest[:20])) or not (_has_verb(rest) and new)
    if ABSOLUTE.search(text) and (_ACTORS.search(text) or new):
        return False
    if _PIVOT.search(text):
        joined = re.search(r"\b(?:which|who|because|where|since|as|but|and|that|with)\b", text[5:])
        return (
            len(new) <= 3
            and not (joined and new)
            and not _has_verb(_AUXILIARY.sub("the", _PIVOT.sub("the", text)))
        )
    return not new and not (_ACTORS.search(text) or _SOMEBODY.search(text) or names(text))
