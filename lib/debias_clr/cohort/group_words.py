"""The words that labels of race and ethnicity are made of, as regular expressions.

They cover MIMIC, eICU, REDCap, OMOP, the US Census and the OMB's and CDC's lists. They are matched
in lower case, with a space for a dash and ` , ` for a slash or a comma.
"""

RACES = {
    "black": (
        r"black|(?:african|afro) ?(?:american|caribbean)|african|bahamian|barbadian|haitian"
        r"|dominica islander|jamaican|tobagoan|trinidadian|west indian|nigerian|ethiopian|somali"
    ),
    "white": (
        r"white(?: middle eastern| north african| arab)?|caucasian|(?:eastern |western )?european"
    ),
    "asian": (
        r"asian (?:or |, )?pacific islander|asian indian|(?:south ?east |south |east )?asian"
        r"|bangladeshi|bhutanese|burmese|cambodian|chinese|taiwanese|filipino|hmong|indonesian"
        r"|japanese|korean|laotian|malaysian|okinawan|pakistani|sri lankan|thai|vietnamese"
        r"|iwo jiman|maldivian|nepalese|singaporean|madagascar"
    ),
    "native american": r"native american|american indian|alaskan? native|native alaskan|alaskan",
    "pacific islander": (
        r"(?:native )?hawaiian(?: native)?|pacific island(?:er)?|polynesian|micronesian|melanesian"
        r"|samoan|tongan|fijian|marshallese|guamanian|chamorro"
    ),
    "middle eastern or north african": r"middle eastern|north african|mena|arab",
}
SEVERAL_RACES = (
    r"multi(?:ple| ?racial| ?race| ?ethnic)?|bi ?racial|mixed|(?:two|2) or more|more than (?:one|1)"
)
OTHER = r"(?:some |any )?others?|another"
HISPANIC = (
    r"hispanics?|hispan[oa]|hisp|(?:latin|chican)[oaxe](?: (?:, )?[oaxe](?!\S))*|latinos"
    r"|latin(?: american)?|spanish|span|spaniard|mexican(?: american| am)?|puerto rican|cuban"
    r"|dominican|salvadoran|guatemalan|honduran|nicaraguan|panamanian|costa rican|col[ou]mbian"
    r"|ecuadorian|peruvian|venezuelan|argentinean|bolivian|chilean|paraguayan|uruguayan"
    r"|central american"
)
# These add detail to a race or to Hispanic, and alone say neither.
ORIGIN = (
    r"portuguese|brazilian|south american|cape verdean|caribbean(?: island)?|russian|british|irish"
    r"|english|german|italian|polish|french|scottish|federally recognized tribe"
)
NOT = r"not|non|no|neither"
YES = r"yes"
OR = r"or|nor"
AND = r"and|,"
FILLER = (
    r"(?:of )?(?:any|all) races?|of|races?|ethnicity|ethnic group|origin|descent|heritage|alone"
    r"|only|american|patient|pt|i"
)

_TOLD = (
    r"answer|say|state|specify|respond|report|disclose|provide|obtain|determine|identify|collect"
    r"|assess|ascertain|declare"
)
UNKNOWN = (
    r"unknown|unavailable|unspecified|undisclosed|unreported|unrecorded|undetermined|unanswered"
    r"|unobtainable|unstated|unsure|missing|blank|null|withheld|masked"
    rf"|(?:unable|declin(?:e|es|ed)|refus(?:e|es|ed|al))(?: to (?:{_TOLD}))?"
    rf"|(?:prefers?|preferred|chooses?|chose) not(?: to (?:{_TOLD}))?"
    rf"|(?:do|does|did) not (?:know|(?:wish to |want to )?(?:{_TOLD}))|don t know"
    r"|(?:information |data )?not (?:yet )?(?:specified|recorded|reported|stated|known|asked"
    r"|answered|given|provided|collected|documented|disclosed|obtained|entered|applicable|sure"
    r"|available|assessed|determined|indicated)"
    r"|no (?:information|answer|response|data|matching concept)|asked but (?:unknown|no answer)"
    r"|temporarily unavailable"
    # HL7's codes for a missing value, which REDCap uses too.
    r"|unk|nask|asku|nav|navu|msk|ni|na|n , a|u|none"
)
