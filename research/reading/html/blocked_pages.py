"""Pages that answer 200 and are not the document: bot checks, sign-in walls, error pages, script shells.

A wall announces itself in its title or speaks to the visitor, and says little else. An article about
walls does neither, or has plenty else to say.
"""

import re
from dataclasses import dataclass
from typing import Literal

from common.english.sentences import split_sentences
from research.reading.blocks import Reading, ends_sentence
from research.reading.limits import Unreadable


@dataclass(frozen=True)
class _Wall:
    kind: Literal["gone", "outage", "refused"]
    reason: str
    titles: str
    """Matches a whole title or heading."""
    sentences: str
    """Matches the start of a sentence."""
    most_words: int = 90
    """How much else a page with such a title may say."""


_BOT_CHECK = _Wall(
    "refused",
    "The site answered with a bot check instead of the page. Save the page in a browser and upload it.",
    r"just a moment|one moment,? please|attention required|access (?:to this page has been )?denied"
    r"|(?:security|robot|bot|browser) (?:check(?:point)?|verification)|(?:human )?verification(?: required)?"
    r"|are you (?:a )?(?:robot|human)|pardon our interruption|(?:403 )?forbidden|403"
    r"|request (?:blocked|rejected)"
    r"|too many requests|ddos-guard|you have been blocked|making sure you're not a bot|zugriff verweigert",
    r"(?:(?:verify|verifying|confirm|prove) (?:that )?you(?: are|'re) (?:a )?(?:human|not a (?:ro)?bot)"
    r"|checking (?:your browser|if the site connection)|enable (?:js|javascript) and (?:cookies|disable)"
    r"|(?:complete|solve) the (?:security check|captcha|challenge)|press (?:&|and) hold|i'm not a robot"
    r"|(?:our systems have|we've|we have) detected unusual|you have been blocked|request unsuccessful"
    r"|we (?:just )?need to (?:make sure|verify|confirm) (?:that )?you(?: are|'re) (?:not a|(?:a )?human)"
    r"|\S+ needs to review the security of your connection"
    r"|this (?:website|site) (?:is using|uses) a security service"
    r"|the requested url was rejected|you don't have permission to access|enter the characters you see)",
)
_NOT_FOUND = _Wall(
    "gone",
    'The site answered with a "not found" page.',
    r"(?:(?:error|http) )?(?:404|410)(?: error)?|(?:(?:error )?404 )?(?:(?:page|file|article|content) )?"
    r"(?:not found|(?:is )?no longer (?:available|exists)|does(?: not|n't) exist)(?: \(?404\)?)?"
    r"|seite nicht gefunden|page (?:introuvable|non trouvée)|página n(?:o|ão) encontrada|pagina non trovata"
    r"|pagina niet gevonden|страница не найдена|页面不存在|页面未找到|ページが見つかりません",
    r"(?:(?:(?:it )?(?:looks|seems) like )?(?:the|this|that) (?:requested )?(?:page|article|url"
    r"|(?:document|content) you(?: are|'re| were)? (?:look|request|tr))(?!s).{0,50}"
    r"(?:(?:not|n't|cannot) (?:be )?found|(?:not|n't) exist|no longer (?:exists|available)"
    r"|(?:been|was) (?:removed|deleted))"
    r"|we (?:can't|cannot|couldn't|could not|were unable to) (?:seem to )?find (?:the|that|this"
    r"|what) (?:page|you))",
)
_SIGN_IN = _Wall(
    "refused",
    "The site asks for a sign-in instead of showing the page. Save the page in a browser and upload it.",
    r"(?:please )?(?:sign|log) ?(?:in|on)(?: (?:or|/) (?:sign ?up|register|create an account)"
    r"| required|(?: ?to [\w ]{1,25}))?"
    r"|sign ?up or (?:log|sign) ?in|(?:authentication|subscription) required|(?:401 )?unauthorized"
    r"|members only"
    r"|anmelden|anmeldung|connexion|se connecter|iniciar sesión",
    r"(?:(?:(?:sign|log) ?in|subscribe|register)(?: or [\w ]{1,20})? to (?:continue|keep reading"
    r"|(?:view|read|see|access) (?:this|the))"
    r"|you (?:must|need to|have to) (?:be )?(?:sign|log)(?:ged|ed)? ?in to (?:continue"
    r"|(?:view|read|see|access) (?:this|the))"
    r"|this (?:content|page|article) is (?:only )?(?:available |reserved )?(?:only )?(?:for"
    r"|to) (?:subscribers|members))",
    most_words=35,
)
_SCRIPT_SHELL = _Wall(
    "refused",
    "The page is an empty shell that needs JavaScript to show its text. Save it in a browser and upload it.",
    r"loading|redirecting|javascript (?:is )?(?:required|disabled|not available)",
    r"(?:(?:you need to |you must )?(?:enable|turn on) javascript"
    r"|javascript (?:is|must be) (?:required|disabled|enabled)"
    r"|.{0,40}(?:requires|(?:work|function)(?: properly)? without) javascript|loading\W*$)",
    most_words=20,
)
_OUT_OF_SERVICE = _Wall(
    "outage",
    "The site answered that it is out of service for now.",
    r"(?:50\d )?(?:service (?:temporarily )?unavailable|bad gateway|gateway time-?out|internal server error)"
    r"|(?:site )?(?:down for|under) maintenance|we'll be (?:right )?back(?: soon| shortly)?"
    r"|something went wrong",
    r"(?:we are|we're|(?:the|this|our) (?:web)?site is) (?:currently |temporarily )?"
    r"(?:unavailable|(?:down for|under|undergoing) (?:scheduled )?maintenance)",
    most_words=35,
)
_WALLS = (_BOT_CHECK, _NOT_FOUND, _OUT_OF_SERVICE, _SIGN_IN, _SCRIPT_SHELL)
_APOLOGY = r"(?:(?:we're |we are )?sorry|oops|whoops|please|hmm+|uh[ -]oh)?\W{0,4}(?:but )?"
_TITLE_PARTS = re.compile(r" [-–—|·•] |[:|]")
_FEW_WORDS = 25
_BESIDE_A_FORM = 70
ONLY_THE_OPENING = "The page asks for a sign-in or a subscription, so this may be only its opening."
_LONGEST_WALL = 12_000


def refuse_walls(
    reading: Reading, *, has_scripts: bool = False, asks_password: bool = False, is_sign_in: bool = False
) -> None:
    blocks = reading.blocks
    if sum(len(block.text) for block in blocks) > _LONGEST_WALL:
        return
    sentences = [_plain(sentence) for block in blocks for sentence in split_sentences(block.text)]
    headings = [block.text for block in blocks if block.kind == "heading"][:1]
    is_named = reading.title or any(block.level == 1 for block in blocks)
    titles = [reading.title, *headings, *(block.text for block in blocks[:1] if not is_named)]
    parts = [part.strip(" .!?…") for title in titles for part in _TITLE_PARTS.split(_plain(title))]
    has_records = sum(block.kind == "record" for block in blocks) > 1
    for wall in _WALLS:
        others = [sentence for sentence in sentences if not re.match(_APOLOGY + wall.sentences, sentence)]
        words = sum(_word_count(sentence) for sentence in others if ends_sentence(sentence))
        is_titled = any(re.fullmatch(f"{_APOLOGY}(?:{wall.titles})", part) for part in parts)
        speaks = len(others) < len(sentences)
        most_words = wall.most_words * (1 + speaks) if is_titled else _FEW_WORDS
        if (is_titled or (speaks and not has_records)) and words <= most_words:
            raise Unreadable(wall.reason, wall.kind)
        if speaks and wall is _SIGN_IN:
            reading.unread.append(ONLY_THE_OPENING)
    if (
        is_sign_in
        and not has_records
        and sum(_word_count(s) for s in sentences if ends_sentence(s)) <= _BESIDE_A_FORM
    ):
        raise Unreadable(_SIGN_IN.reason, _SIGN_IN.kind)
    has_statement = has_records or any(ends_sentence(text) and _word_count(text) > 2 for text in sentences)
    if not has_statement and sum(map(_word_count, sentences)) < _FEW_WORDS:
        if asks_password:
            raise Unreadable(_SIGN_IN.reason, _SIGN_IN.kind)
        if has_scripts and not any(_word_count(text) > 5 for text in sentences):
            raise Unreadable(_SCRIPT_SHELL.reason, _SCRIPT_SHELL.kind)


def _plain(text: str) -> str:
    return text.lower().replace("’", "'")


def _word_count(text: str) -> int:
    return max(len(text.split()), len(re.findall("[\u3040-\u9fff]", text)) // 2)
