"""Words as the rules compare them: by stem, without case, accents or typography."""

import re
import unicodedata
from functools import lru_cache

import snowballstemmer

WORD = re.compile(r"[^\W_]+(?:['’][^\W\d_]+)?")

_PAUSE = re.compile(r"[,;:.](?!\d)|\((?!\d+\))|(?<!\d)\)|[—–]| (?=(?:we|then) (?:will|may|can)\b)")

_FUNCTION_WORDS = """a an the this that these those it its itself they them their theirs he him his she her
    hers we us our ours you your yours i me my who whom whose which what when where why how there here and or
    but nor so yet as if than then also too of in on at to for from by with without into onto over under about
    after before between through during within upon up out off per via is are was were be been being am has
    have had having do does did done will would shall should may might can cannot could must not no any all
    some such each other own same both either more most very just only still even however while though
    although because whether once until unless s t don doesn didn isn aren wasn weren won"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())

_IRREGULAR_FORMS = """keep kept|sell sold|hold held|pay paid|give gave given|take took taken|make made|send
    sent |find found|say said|tell told|buy bought|win won|lose lost|lead led|rise rose risen|fall fell fallen
    |grow grew grown|write wrote written|begin began begun|build built|choose chose chosen|leave left|go went
    gone |get got|see saw seen|show shown|know knew known|become became|run ran|speak spoke spoken|spend
    spent|meet met |bring brought|teach taught|think thought|eat ate eaten|drink drank|sleep slept|seek
    sought|child children |woman women|man men|person people|mouse mice|die died death dead|born birth|backup
    backups|store storage |retain retention|close closure|disclose disclosure|erase erasure|remove
    removal|recover recovery"""
_IRREGULAR = {form: group.split()[0] for group in _IRREGULAR_FORMS.split("|") for form in group.split()}

_FOREIGN_WORDS = """der das und ist nicht wir sie ein eine werden wird von zu mit für auf nach ihre daten dem
    im bis le les des et est nous vous une dans pour que qui pas sont vos du au aux sur el los las y es por
    para una con sus se del su datos il di che non sono gli della dei i tuoi os não em uma seus dos het een en
    niet wij zijn uw worden voor och att är inte som på av og ikke er nie się jest że na w z ve bir için ja ei
    yang dan untuk"""
_FOREIGN = frozenset(_FOREIGN_WORDS.split()) - FUNCTION_WORDS
_SHARED_WITH_OTHER_LANGUAGES = {"a", "an", "in", "i", "s", "t", "no", "do", "as", "me", "so", "was", "also"}


def phrases(listing: str) -> re.Pattern[str]:
    """Matches any of the comma-separated patterns as whole words, in any case. A line may break after "|"."""
    options = (" ".join(option.split()) for option in re.split(r",\s", re.sub(r"\|\n *", "|", listing)))
    body = "|".join(option for option in options if option)
    body = re.sub(r"'(?!’)", "['’]", body)
    return re.compile(rf"(?<!\w)(?:{body})(?!\w)", re.IGNORECASE)


def tokens(text: str) -> list[str]:
    return [_folded(word) for word in WORD.findall(text.replace("\xad", ""))]


def _folded(word: str) -> str:
    if not word.isascii():
        word = "".join(c for c in unicodedata.normalize("NFKD", word) if not unicodedata.combining(c))
    return word.casefold().replace("’", "'")


def flat(text: str) -> str:
    """The words alone, with a space at each end, so that `in` finds whole words."""
    return f" {' '.join(tokens(text))} "


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """Empty for a function word. British and American spellings share a stem."""
    word = _folded(word).partition("'")[0]
    if word in FUNCTION_WORDS:
        return ""
    word = re.sub(r"(?<=\w{3})([iy])s(?=e$|e[ds]$|ing$|ations?$)", r"\1z", _IRREGULAR.get(word, word))
    # A stemmer keeps state, so threads may not share one.
    return snowballstemmer.stemmer("english").stemWord(re.sub(r"(?<=\w{3})our(?=s?$)", "or", word))


def stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, WORD.findall(text))) - {""}


def words_outside(text: str, known: frozenset[str]) -> list[str]:
    """The words that carry meaning and whose stems are not known, as they stand in the text."""
    return list(dict.fromkeys(word for word in WORD.findall(text) if stem(word) and stem(word) not in known))


def phrase_at(text: str, start: int) -> str:
    """From `start` to the next pause."""
    end = _PAUSE.search(text, start + 1)
    return text[start : end.start() if end else None]


def is_english(text: str) -> bool:
    """True when in doubt, as for a fragment with no function words."""
    words = [word.casefold() for word in WORD.findall(text[:3000])]
    letters = "".join(words)
    if sum(letter > "\u024f" for letter in letters) > len(letters) / 3:
        return False
    english = sum(word in FUNCTION_WORDS and word not in _SHARED_WITH_OTHER_LANGUAGES for word in words)
    foreign = sum(word in _FOREIGN for word in words)
    return foreign < 2 or foreign <= english
