"""The English in which sources qualify what they say, and in which drafts overstate it."""

import re
from typing import NamedTuple

from common.english.lexicon import phrases

_OPEN = r"""may, might, could, can, possib\w+, perhaps, maybe, potential\w*, (?:un)?likely, probabl\w+,
    appears?, appeared, seem\w*, apparent\w*, suggest\w*, hint\w*, indicat\w+, points? to, pointed to,
    thought, thinks?, believ\w+, suspect\w*, chances?, risks? of, leaves? open,
    leaves? (?:the door|room|itself), rules? out, ruled out, not (?:necessarily|always|guaranteed?),
    no guarantee, signs?, conceivabl\w+, tentative\w*, upper end, at (?:most|worst), looms?"""
_PERMITTED = r"""allow\w*, permit\w*, permission, lets?, rights?, reserves?, options?, optional\w*, able,
    ability, free to, entitle\w+, discretion, choose, chooses, authori[sz]\w+, eligible, enables?, open to,
    liberty, licen[cs]e, qualif\w+, face, faces, risks?, liable"""
_USUAL = r"""usual\w*, typical\w*, general\w*, normal\w*, ordinar\w+, often, common\w*, frequent\w*, mostly,
    most, mainly, largely, primarily, chiefly, principal\w*, predominant\w*, tends?, tended, as a rule,
    default, standard, routine\w*, average\w*, median, mean, for the most part, by and large, majority, many,
    main, norm"""
_AT_TIMES = r"""sometimes, occasion\w+, at times, from time to time, now and (?:then|again), rare\w*, seldom,
    infrequent\w*, uncommon, periodic\w*,
    (?:some|certain|limited|few) (?:cases|circumstances|situations|instances)"""
_TRIED = r"""aim\w*, tr(?:y|ies|ied|ying), attempt\w*, endeavou?r\w*, striv\w+, seek\w*, sought, efforts?,
    inten[dt]\w*, hop(?:e|es|ed|ing), goal, targets?, designed, meant, wants?, work(?:s|ing)? to,
    (?:its|their) best, what it (?:reasonably )?can, steps"""
_INTENDED = rf"""{_TRIED}, plan\w*, expect\w*, propos\w+, would, reckon\w*,
    supposed, due to, set to, slated, schedul\w+, on (?:track|course), forecast\w*, project(?:ed|s|ions?),
    predict\w*, anticipat\w+, estimat\w+, consider\w*, weigh\w*, mull\w*, explor\w+, looking (?:at|into|to),
    pledg\w+, promis\w+, should, draft, bill, talks"""
_PART = r"""some, a lot, lots, plenty, certain, several, few, parts?, partl?y, partial\w*, portion,
    many, most, majority, minority,
    a number of, handful, subset, select\w*, specific, particular, limited, various, not (?:all|every), share,
    fraction, percent, per cent, half, third, quarter, much, bulk, numerous, dozens, hundreds, thousands"""
_ALLEGED = r"""alleg\w+, accus\w+, suspect\w*, suspicion, reported\w*, claim\w*, charg\w+, purported\w*,
    supposed\w*, according to, says?, said, told, reports?, lawsuit, complaint, contend\w*, argu\w+,
    assert\w*, rumou?r\w*, believ\w+, maintain\w*, insist\w*, states?, stated, estimat\w+, unconfirmed,
    den(?:y|ies|ied)"""


class Hedge(NamedTuple):
    said: re.Pattern[str]
    """The source's words that make a statement less than certain, general or whole."""
    kept: re.Pattern[str]
    """Any wording that leaves it so."""
    reach: int = 0
    """How many of the next words it governs. Zero for its whole clause."""


POSSIBILITY = phrases("may, might, could, can, likely, appears?, seems?, suggests?")

HEDGES = (
    Hedge(
        phrases(r"""(?-i:may|MAY)(?! not| no longer| \d), might, (?-i:could)(?! not| no longer|n't), possibly,
            perhaps, potentially, probably, (?<!more )(?<!less )(?<!as )(?:un)?likely,
            (?:appear|seem)(?:s|ed)? to, apparently, suggest(?:s|ed|ing)?, (?:thought|believed) to,
            reserves? the right, it is possible, (?:the|a) possibility that,
            (?:limited|weak|some|early|tentative|low-\w+|mixed) evidence, (?<=we )can(?! not|'t),
            (?:is|are|was|were|signals?|signs?|patterns?) consistent with, hints? at, a trend towards?,
            plausibl[ey], conceivably, subject to(?= \w+ion\b| removal| (?:change|review|an? \w*\s?fee)),
            (?:a )?possible(?= (?:link|cause|role|effect|sign))"""),
        phrases(
            f"""{_OPEN}, {_PERMITTED}, {_AT_TIMES}, expect\\w*, should, would, some, fits?, consistent,
            evidence, power, subject to, trend\\w*, plausibl\\w+, reason to, uncertain\\w*"""
        ),
    ),
    Hedge(
        phrases(r"""can(?= (?:take|cause|lead|result|reduce|increase|raise|lower|last|remain|persist|
            trigger)\b)"""),
        phrases(f"{_OPEN}, {_AT_TIMES}, {_USUAL}, some, up to, as (?:long|much|many) as"),
    ),
    Hedge(
        phrases(r"""usually, typically, generally, normally, ordinarily, often, commonly, mostly, mainly,
            sometimes, largely, primarily, tend(?:s|ed)? to, in (?:most|many) cases, as a (?:general )?rule,
            in general, on average, an average of(?= \W?\d)"""),
        phrases(
            f"""{_USUAL}, {_AT_TIMES}, {_OPEN}, some, link\\w*, associat\\w+, hand in hand, about, around,
            roughly, expect\\w*, should"""
        ),
    ),
    Hedge(
        phrases(r"""(?:aim|attempt|endeavou?r|seek|hope)(?:s|ed|ing)? to, striv(?:e|es|ing) to,
            tr(?:y|ies|ied|ying) to, (?:reasonable|best|every|good[- ]faith) efforts?, do (?:our|its) best,
            (?:reasonable|appropriate|takes?) steps, reasonable (?:measures|precautions),
            (?<=we )work to, (?:goal|aim|target) is"""),
        phrases(
            f"{_TRIED}, {_OPEN}, {_USUAL}, expect\\w*, plan\\w*, should, measures, precautions, safeguards"
        ),
    ),
    Hedge(
        phrases(r"""(?:intend|expect|plan)(?:s|ed|ned|ning|ing)? to, propos(?:ed|es|al),
            draft (?:bill|law|rules?),
            (?:is|are|was|were) (?:considering|weighing|exploring|in talks|preparing to|open to),
            (?:would|will|to) consider, threaten(?:s|ed|ing)? to,
            (?:projected|forecast|predicted|scheduled|slated) to, on (?:track|course) to,
            (?:is|are) (?:designed|intended|meant) to, (?:has|have|had) (?:promised|pledged|vowed)"""),
        phrases(f"""{_INTENDED}, {_OPEN}, commit\\w*, vow\\w*, undert\\w+, says? .{{1,80}} will, threat\\w*,
            warn\\w*, prepar\\w+, read(?:y|ying), poised, measures, precautions, safeguards, open to, willing,
            (?:is|are) to, set for, think\\w*, undecided"""),
    ),
    Hedge(
        phrases(r"""expects, expected(?= to), forecasts, predicts, projects(?= that), anticipates,
            (?:(?<=bill )|(?<=plan )|(?<=proposal )|(?<=measure )|(?<=law )|(?<=rule )|(?<=rules )|(?<=deal )|
            (?<=change )|(?<=changes ))would, estimates?(?= that| put), an estimated,
            estimated(?= to| at)"""),
        phrases(
            f"""{_INTENDED}, {_OPEN}, about, around, roughly, some, approximately, sees, says?, said, puts?"""
        ),
    ),
    Hedge(
        phrases(r"""some(?= (?:[a-z-]+ )?(?:[a-z]+s|of|people|children|staff|data|content|
            information)\b)(?! cases),
            certain(?! that| cases| circumstances),
            a few(?! (?:days|weeks|months|years|hours|minutes)), a handful of, a minority of,
            a (?:small )?(?:number|portion|subset|fraction) of, parts of,
            (?<!how )(?<!as )many(?! years| times),
            (?<!the )(?<!at )(?<!'s )most(?! recent| likely| cases| important), (?:a|the) majority of,
            (?:nearly|almost|virtually) (?:all|every)"""),
        phrases(
            f"""{_PART}, {_AT_TIMES}, {_USUAL}, nearly, almost, virtually, multiple, others, no, none, can,
            may, \\d+"""
        ),
        reach=3,
    ),
    Hedge(
        phrases(r"partly, partially, in part, slightly, modestly, marginally, somewhat, temporarily, weakly"),
        phrases(r"""part\w*, slight\w*, modest\w*, margin\w*, some\w*, little, bit, small\w*, mild\w*, minor,
            narrow\w*, weak\w*, loose\w*, faint\w*, edg\w+, tempor\w+, for (?:now|a time|a while),
            brief\w*, short\w*, paus\w+, on hold,
            pending, during, while, until, suspend\w*, help\w*, contribut\w+, one (?:of|reason|cause|factor),
            \d+"""),
        reach=4,
    ),
)

ALLEGATION = phrases(r"""allegedly, alleg(?:e|es|ed|ing), accus(?:e|es|ed|ing), suspected(?: of)?,
    on suspicion of, charged with, reportedly, a reported, purportedly,
    claim(?:s|ed|ing)(?= (?:that|to|the|it|he|she|they)\b), rumou?red""")
SOURCING_KEPT = phrases(rf"""{_ALLEGED}, {_OPEN}, {_INTENDED},
    \w+'s (?:\w+ )?(?:figure|account|view|words|count|tally), call(?:s|ed), describ\w+, announc\w+,
    confirm\w+, warn\w*, not(?:es|ed), add(?:s|ed), per, found, finds?, show\w*, blam\w+, cit\w+, vow\w*,
    offer\w*, tells?, acknowledg\w+, admit\w*, conced\w+, attribut\w+, puts?, reported""")

EXCEPTION = phrases(r"""unless, except(?:ing)?, with the exception of, other than, apart from, aside from,
    excluding, save (?:for|where|as), barring, but not(?! limited),
    subject to(?= (?:applicable|legal|any|our|the|regulatory)),
    without(?= [\w'’ ]{0,40}?(?:consent|permission|
    approval|authori[sz]ation|opt-in|agreement|warrant|court order|asking|say-so)\b)""")
EXCEPTION_KEPT = phrases(r"""unless, except\w*, other than, apart, aside, exclu\w+, save, bar, barring, but,
    though, although, only, if, without, subject to, exempt\w*, carve\w*, outside, besides, beyond, provided,
    as long as, until, where, when, absent, caveats?, default,
    however, pending, consent\w*, permission, agree\w*, approv\w+, authori[sz]\w+, opt\w* in""")
USUALLY = phrases(_USUAL)

CONDITION = phrases(r"""(?<!even )(?<!as )(?:only )?if(?! any| not\b),
    provided(?= that| you| they| the| it| we), (?:as|so) long as, on (?:the )?condition,
    in the event(?: that| of)?, to the extent, only (?:when|where|after|with|in|for|to|upon|on|as|through|by|
    during|while|once|from|at), \w+ permitting, contingent (?:up)?on, conditional on, in cases? (?:of|where),
    during (?:periods|times) of, for reasons,
    (?:when|where|whenever|wherever|as)(?= (?:legally |reasonably )?(?:required|necessary|permitted|
    possible|feasible|needed|allowed|practica\w+|appropriate|available)),
    (?<!than )(?<!ticularly )(?<!especially )(?:when|where)(?=
    (?:you|we|the|an?|your|both|all|there|it|they|\w+ed)\b),
    depending on,
    (?:up)?on(?= (?:your |written |a )?request), at(?= (?:your|their) request),
    with(?= (?:your|their|parental|the \w+'s) (?:\w+ )?(?:consent|permission)),
    once(?= (?:you|your|the|an?|it|we)\b), pending(?= \w+ approval| approval), (?:up)?on approval,
    assuming""")
CONDITION_KEPT = phrases(r"""if, when\w*, where\w*, provid(?:ed|ing), (?:as|so) long as, condition\w*,
    in the event, in case, extent, once, after, upon, unless, should, subject to, depend\w*, contingent,
    pending, assuming, who, whose, until, only, request\w*, ask\w*, consent\w*, permission, agree\w*, opt\w*,
    requir\w+, need\w*, must, necessary, following, (?:some|certain) \w+, compel\w*, legal\w*, law, choos\w+,
    approv\w+, while, hinges?, at \w+ times""")

SILENCE = phrases(r"""(?:not|never|\w+n't) (?:yet |\w+ly )?(?:been )?(?:say|said|state[d]?|specif(?:y|ied)|
    mention(?:ed)?|address(?:ed)?|explain(?:ed)?|establish(?:ed)?|known?|clear|confirm(?:ed)?|determined?|
    stud(?:y|ied)|examined?|assess(?:ed)?|test(?:ed)?|measured?|evaluated?|investigated?|aware|been shown|
    proven?|identif(?:y|ied)|announced?|received any (?:reports?|complaints?)|f[io]u?nd (?:any )?evidence|
    look at|track(?:ed)?|respond|comment|disclosed?)(?= |\W|$), no (?:\w+ )?(?:evidence|indications?|signs?|
    mention|reports?|data on|record of|information (?:on|about)|proof),
    (?:declined|refused) to (?:say|comment|confirm|answer), unclear,
    (?:is|are|was|were|remains?|still) unknown, unaware, silent, says nothing, insufficient evidence""")

ASSOCIATION = phrases(
    r"""associated with, association, linked (?:to|with), correlat\w+, a link, tied to, (?:more|less) likely,
    tended to, (?:people|those|children|adults|patients|women|men|participants|students|teenagers) (?:who|
    exposed|living), observational, cohort"""
)
ASSOCIATION_KEPT = phrases(r"""associat\w+, link\w*, correlat\w+, coincid\w+, tied?, relat\w+, connect\w+,
    tend\w*, (?:went|goes|go|came|comes) (?:\w+ ){0,3}with, accompan\w+, who, whose, among,
    with (?:more|higher|lower|less), track\w*, predict\w*, odds, alongside, may, might, could, can,
    suggest\w*, appears?, seems?, likely""")
EFFECT = phrases(r"""caus(?:e|es|ed|ing), (?:lead|leads|led) to, results? in, prevent(?:s|ed)?,
    protect(?:s|ed)?, reduces?, lowers, raises?, increases, decreases, improves?, boosts?, cuts, makes?,
    harms, damages, triggers?, drives, drove, extends, shortens, worsens, slows, wards off,
    shields?, guards?, fuels?, staves? off, curbs?, eases?, speeds?(?= up), sharpens, weakens, strengthens,
    (?:is|are|was|were) behind, puts?(?= \w+ at), keeps?(?= \w+ from), gives?, impairs, helps?,
    (?:reduced|lowered|raised|increased|improved|boosted|cut|
    worsened)(?= the| their| \w+'s?| (?:\w+ ){1,3}by)""")


class Addition(NamedTuple):
    said: re.Pattern[str]
    """A draft's words that claim more than a plain statement does."""
    borne_out: re.Pattern[str]
    """Any wording in the source that goes as far."""


_CAUSE = r"""because, caus(?:e|es|ed|ing), due to(?! be| open| start| begin| end| take),
    (?:led|leads?|leading) to, as a result, result(?:s|ed|ing)? (?:in|from), thanks to, owing to,
    trigger(?:s|ed)?, prompt(?:ed|ing), responsible for, therefore, consequently, blamed?, driven by,
    (?:is|are|was|were) behind(?= the| an?\b),
    in response to, to blame, which is why, sparked"""

ADDITIONS = (
    Addition(
        phrases(r"""(?<!rather )(?<!other )than(?! \W?\d| (?:an?|one|two|three|four|five|six|ten|half|
            necessary|needed)\b), unlike, outperform\w*, outpac\w+, (?:twice|times) as"""),
        phrases(r"""than, unlike, compar\w+, versus, vs,
            out(?:perform|pac|number|sold|scor|strip|liv|last)\w*, more, less, fewer, (?:high|low|long|short|
            fast|slow|bett|great|larg|small|old|young|bigg|earli|cheap)(?:er|est), worse, twice, times,
            doubl\w+, exceed\w*, surpass\w*, beat\w*, ahead, behind, against, relative, while, whereas, above,
            below, over, under, beyond, up, down, increas\w+, decreas\w+, reduc\w+, rose, fell, within, only,
            from \W?\d\S*, most, \d\S*(?: \S+){1,25} \W?\d\S*"""),
    ),
    Addition(
        phrases(_CAUSE),
        phrases(rf"""{_CAUSE}, due, since, as(?= (?:a|an|the|it|they|we|he|she|there)\b), so, thus, hence,
            caus\w+, reasons?, why, result\w*, effects?, attribut\w+, cit(?:ed|ing|es), stem\w*, induc\w+,
            produc(?:es|ed|ing), forc\w+, dr[io]v\w+, fuel\w*, ma[kd]\w+, contribut\w+, in order to,
            to (?:comply|protect|prevent|avoid|meet|ensure), for(?= \w+ing| legal| security),
            (?:died|dies|death|suffer\w*) (?:of|from), killed, brought, creat\w+, responsib\w+, increases,
            reduces, raises, lowers, improves, impact\w*, affect\w*, means?, meant, leaving, left, requir\w+,
            if, when, over(?= concerns| fears| allegations), by \w+ing, respon\w+, explain\w*"""),
    ),
)

ADVICE = phrases(
    r"""should, recommend\w*, encourag\w+, advis(?:e|es|ed), urg(?:e|es|ed), voluntar\w+, optional"""
)
DUTY = phrases(
    r"""must, requir(?:e|es|ed), mandat(?:ory|es|ed), compulsory, oblig(?:es|ed), (?:has|have|had) to, shall,
    order(?:s|ed), forc(?:es|ed), compels?, makes(?= \w+s \w+), bans?, banned, forbids?, prohibits?,
    insists"""
)
