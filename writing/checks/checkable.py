"""Decides whether a sentence states a fact. The writer's word for it is not taken.

A sentence is checkable unless it can be shown to be a label, an open question or a transition.
"""

import re
from itertools import pairwise

from common.english.quantities import find_quantities
from writing.checks.names import names
from writing.checks.vocabulary import ADDITIONS
from writing.checks.words import WORD, is_english, phrases, stem, stems, words_outside
from writing.draft import NOT_ESTABLISHED, Sentence

_OF_THE_TEXT = stems(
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
_ACTIONS = stems(
    """keep retain delete erase remove destroy wipe purge store hold sell share give send collect record track
    use train scan read listen spy leak lose expose encrypt protect promise admit deny refuse allow ban block
    charge pay owe cost cut raise lower rise fall grow drop double win beat lead fail break violate mislead
    lie hide stay remain last linger survive vanish disappear persist outlive cause cure prevent reduce
    increase improve boost harm kill die sue fine fire hire resign quit buy acquire close open launch approve
    reject find show prove reveal confirm make take get go offer require face end stop own save lag trail work
    help soar surge plunge hit miss plan warn accuse claim agree back"""
)
_BEFORE_A_NOUN = phrases(
    r"""a, an, the, and, or, of, on, in, for, to, with, about, after, before, your, their, its, \w+'s"""
)


def is_checkable(sentence: Sentence, subjects: list[str]) -> bool:
    text = sentence.text.strip()
    if not WORD.search(text) or text.rstrip(".").casefold() == NOT_ESTABLISHED.casefold():
        return False
    if sentence.role == "cell":
        return True
    unnamed = text
    for subject in subjects:
        unnamed = unnamed.replace(subject, "Subject")
    if not is_english(text):
        return bool(re.search(r"\d", unnamed)) or (sentence.role == "body" and not text.endswith("?"))
    unnamed = re.sub(r"^(?:(?:Part|Step) )?\d{1,2}[.):] ", "", unnamed)
    if sentence.role in ("row", "column") and "Subject " not in unnamed:
        # A header is completed by its cells, and is checked with them.
        return not unnamed.endswith("?") and bool(_AUXILIARY.search(unnamed)) and _has_a_figure(unnamed)
    pieces = re.split(r"(?<=[.?!:;]) | [—–] |—", unnamed)
    return any(_states_a_fact(piece, is_label=sentence.role != "body") for piece in pieces)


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
    if any(addition.said.search(text) for addition in ADDITIONS) and not _ASKING.match(text):
        return bool(words_outside(text, _OF_THE_TEXT))
    if re.match(r"how (?!long|much|many|often|to\b)", text, re.IGNORECASE):
        return "Subject" in text and _has_verb(
            text[4:], _ACTIONS - stems("use store work protect keep delete")
        )
    return not _ASKING.match(text) and _has_verb(text) and not _is_transition(text)


def _has_verb(text: str, actions: frozenset[str] = _ACTIONS) -> bool:
    """In a heading, where most words could be nouns: a verb follows a noun and is seldom the last word."""
    if _AUXILIARY.search(text):
        return True
    words = WORD.findall(text)
    for position, (before, word) in enumerate(pairwise(words), 2):
        is_last = position == len(words)
        after_subject = before == "Subject" or before.endswith("s")
        inflected = word.endswith(("s", "ed")) or stem(word) != word.lower()[: len(stem(word))]
        if _BEFORE_A_NOUN.fullmatch(before) or word.endswith("ing"):
            continue
        if stem(word) in actions and (
            after_subject or (inflected and not is_last and words[position] != "and")
        ):
            return True
        if before == "Subject" and actions is _ACTIONS and word.endswith(("s", "ed")) and not is_last:
            return bool(words_outside(word, _OF_THE_TEXT))
    return False


def _is_transition(text: str) -> bool:
    new = [word for word in words_outside(text, _OF_THE_TEXT) if word != "Subject"]
    if signpost := _SIGNPOST.match(text):
        rest = text[signpost.end() :]
        if re.search(r"\b(?:that|which|who|because|why|fact)\b(?<!^ which)|, (?:an?|the) ", rest) and new:
            return False
        return bool(_ASKING.search(rest[:20])) or not (_has_verb(rest) and new)
    if any(addition.said.search(text) for addition in ADDITIONS) and (_ACTORS.search(text) or new):
        return False
    if _PIVOT.search(text):
        joined = re.search(r"\b(?:which|who|because|where|since|as|but|and|that|with)\b", text[5:])
        return (
            len(new) <= 3
            and not (joined and new)
            and not _has_verb(_AUXILIARY.sub("the", _PIVOT.sub("the", text)))
        )
    return not new and not _ACTORS.search(text) and not names(text)
