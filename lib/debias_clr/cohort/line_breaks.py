"""A report's line breaks, however the system that it passed through has encoded them."""

import re

# Each choice opens with a fixed character, so that the search can skip all others.
_ENCODED = re.compile(
    r"\\E\\\.br\\E\\|\\\.(?:br|sp ?\d*|ce)\\|\\X0D\\\\X0A\\|\\X(?:(?:00)?0[AD])+\\"  # HL7.
    r"|\\(?-i:\\*r\\+n|\\*[nr])|\\u000d\\u000a|\\u000[ad]|\\x0d\\x0a|\\x0[ad]"  # JSON, SQL and C.
    r"|\\(?:par|line)\b ?"  # RTF.
    r"|</?br ?/?>|<(?:p|div)>|</(?:p|div)>(?:<(?:p|div)>)?"  # HTML.
    r"|&#(?:10|x0*a);|&#(?:13|x0*d);(?:&#(?:10|x0*a);)?"  # XML.
    r"|_x000D_(?:\n|_x000A_)?|_x000A_|<cr><lf>|<cr>|<lf>|<crlf>|¶",  # Excel, and editors.
    re.IGNORECASE,
)
# HL7's escapes for its own separators, and its marks around highlighted text.
_HL7_SIGNS = {"F": "|", "S": "^", "T": "&", "R": "~", "E": "\\", "H": "", "N": ""}
_HL7_SIGN = re.compile(rf"\\([{''.join(_HL7_SIGNS)}])\\")
# HL7 puts `~` between lines, and people put it before a number for "about".
_TILDE_BEFORE_A_LINE = re.compile(r"~(?= *(?:[A-Z~*•]|- |\d+[.)] |$))")
_TILDE_BEFORE_A_WORD = re.compile(r"~(?<=[.:]~)[a-z]")
_TILDE_AMONG_OTHERS = re.compile(r"(?<=[.\n])~|~(?! *[-+.<>$]?\d)")


def with_line_breaks(report: str) -> str:
    one_line = len(report.strip().splitlines()) == 1
    report = _ENCODED.sub("\n", report)
    report, tildes = _TILDE_BEFORE_A_LINE.subn("\n", report)
    if one_line and (tildes or _TILDE_BEFORE_A_WORD.search(report)):
        report = _TILDE_AMONG_OTHERS.sub("\n", report)
    report = _HL7_SIGN.sub(lambda sign: _HL7_SIGNS[sign[1]], report)
    return "\n".join(report.splitlines())
