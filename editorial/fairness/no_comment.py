"""Checks "did not respond by Tuesday", "declined to comment" and the like against the requests on record."""

import calendar
import re
from collections.abc import Iterator
from datetime import datetime

from django.utils.dateformat import format as formatted
from django.utils.timezone import localtime

from common.english.lexicon import TITLES, phrases
from common.english.tokens import content_words, stem, stems
from editorial.fairness.models import Outcome, Request

_REFUSAL = phrases(r"declin\w+, refus\w+, no comment, would(?: not|n't)")
_NOT_REACHED = phrases(r"reached, available")
_ANY_REPLY = phrases(r"respond\w*, repl(?:y|ied), return\w*")
_SO_FAR = phrases(
    r"immediately, yet, so far, (?:by|before|at)(?: the)? (?:time of )?(?:publication|press time)"
)
_SEVERAL = phrases(r"repeated(?:ly)?, multiple, several, numerous")
_COUNTED = re.compile(r"(?i)\b(two|three|four|five) (?:\w+ )?(?:requests|calls|emails|messages|letters)\b")
_COUNTS = {"two": 2, "three": 3, "four": 4, "five": 5}
_WAYS = (
    (phrases(r"e-?mail\w*"), {"email"}, "by email"),
    (phrases(r"calls?, (?:tele)?phone[ds]?, voicemails?"), {"phone"}, "by phone"),
    (phrases(r"texts?, texted"), {"message"}, "by text message"),
    (phrases(r"letters?"), {"letter"}, "by letter"),
    (phrases(r"in person"), {"in_person"}, "in person"),
    (phrases(r"written, in writing"), {"email", "message", "letter"}, "in writing"),
)
_MONTH = rf"(?:{'|'.join(name[:3] for name in calendar.month_name[1:])})[a-z]*\.?"
_WHEN = re.compile(
    rf"\b(?:(?P<weekday>{'|'.join(calendar.day_name)})"
    rf"|(?P<day>\d\d?)(?:st|nd|rd|th)? (?:of )?(?P<month>{_MONTH})(?:,? (?P<year>\d{{4}}))?"
    rf"|(?P<month_first>{_MONTH}) (?P<day_after>\d\d?)\b(?:st|nd|rd|th)?(?:,? (?P<year_after>\d{{4}}))?"
    r"|(?P<hour>\d\d?)(?:[:.](?P<minute>\d\d))? ?(?P<half>[ap])\.?m\b\.?"
    r"|(?P<clock>\d\d?:\d\d)|(?P<noon>noon|midday))"
)
_LIMIT = re.compile(r"(?i)\b(?:by|before|until|as of|deadline)\b(?! (?:e-?mail|phone|text|letter))")
_ASKING = phrases(r"sent, made, left, e-?mailed, asked, contacted")
_OF_ASKING = frozenset(
    stems(
        """decline refuse comment respond response reply answer interview reach available return request
        question call phone telephone voicemail email emailed message text letter written writing person send
        sent made left ask contact seek seeking immediately yet far time publication press deadline story
        article piece allegation accusation claim charge matter spokesman spokeswoman spokesperson
        representative office repeated repeatedly multiple several numerous two three four five"""
    )
)


def says_only_that(text: str, party: str) -> bool:
    """Whether the record of requests can bear out the whole sentence."""
    allowed = _OF_ASKING | set(stems(party))
    rest = content_words(_WHEN.sub(" ", text))
    return all(stem(word) in allowed or word in TITLES for word in rest)


def fault_in(text: str, party: str, requests: list[Request], now: datetime) -> str:
    """What the record says otherwise, or nothing. `requests` are this party's, and not empty."""
    return next(iter([*_of_outcome(text, party, requests, now), *_of_asking(text, party, requests)]), "")


def moment(at: datetime) -> str:
    return formatted(localtime(at), "l j F, H:i T")


def _of_outcome(text: str, party: str, requests: list[Request], now: datetime) -> Iterator[str]:
    outcomes = {outcome.kind: outcome for request in requests for outcome in request.outcomes.all()}
    answer, refusal = outcomes.get(Outcome.Kind.ANSWERED), outcomes.get(Outcome.Kind.DECLINED)
    deadline = max(request.deadline for request in requests)
    if answer:
        yield f"{party} answered on {moment(answer.at)}."
    elif _REFUSAL.search(text):
        if not refusal:
            yield f"The record does not show that {party} declined: no reply has come."
    elif refusal:
        if _ANY_REPLY.search(text) or _NOT_REACHED.search(text):
            yield f"{party} did reply, on {moment(refusal.at)}, and declined to comment."
    elif all(request.outcome for request in requests):
        if not _NOT_REACHED.search(text):
            yield f"The request never reached {party}. Say that they could not be reached."
    elif now < deadline and (not _SO_FAR.search(text) or (_LIMIT.search(text) and _WHEN.search(text))):
        yield f"The deadline has not passed: {party} has until {moment(deadline)}."


def _of_asking(text: str, party: str, requests: list[Request]) -> Iterator[str]:
    for words, ways, label in _WAYS:
        if words.search(text) and ways.isdisjoint(request.how for request in requests):
            yield f"No request to {party} {label} is on record."
    counted, made = _COUNTED.search(text), len(requests)
    if (counted and _COUNTS[counted[1].lower()] > made) or (_SEVERAL.search(text) and made < 2):
        yield f"Only {made} request{' is' if made == 1 else 's are'} on record for {party}."
    replies = [outcome.at for request in requests for outcome in request.outcomes.all()]
    sent, deadlines = [request.sent_at for request in requests], [request.deadline for request in requests]
    for when in _WHEN.finditer(text):
        before = text[: when.start()]
        limit, asking = (max((m.end() for m in p.finditer(before)), default=0) for p in (_LIMIT, _ASKING))
        if limit > asking or text[when.end() :].lstrip("’'s ").startswith("deadline"):
            what, times = "The deadline was", deadlines
        elif asking or not replies:
            what, times = "The request was made on", sent
        else:
            what, times = "The reply came on", replies
        if not any(_fits(when, localtime(at)) for at in times):
            yield f"{what} {moment(max(times))}, not {when[0].rstrip('.')}."


def _fits(when: re.Match[str], at: datetime) -> bool:
    if when["weekday"]:
        return when["weekday"] == calendar.day_name[at.weekday()]
    if when["noon"] or when["clock"]:
        return (when["clock"] or "12:00").zfill(5) == f"{at:%H:%M}"
    if when["hour"]:
        hour = int(when["hour"]) % 12 + 12 * (when["half"] == "p")
        return (hour, int(when["minute"] or 0)) == (at.hour, at.minute)
    month, year = when["month"] or when["month_first"], when["year"] or when["year_after"]
    said = (int(when["day"] or when["day_after"]), month[:3], int(year or at.year))
    return said == (at.day, calendar.month_name[at.month][:3], at.year)
