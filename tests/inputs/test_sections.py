import pytest

from debias_clr import extract_section


@pytest.mark.parametrize(
    ("report", "section"),
    [
        (
            "FINDINGS: Nodule.\nIMPRESSION: Likely benign.\nRECOMMENDATION(S): Rescan.",
            "Likely benign.",
        ),
        ("Findings: No fracture. Impression: Normal wrist.", "Normal wrist."),
        ("CONCLUSIONS\n1. Thick septum.\n2. EF: 55%.", "1. Thick septum.\n2. EF: 55%."),
        ("FINDINGS AND IMPRESSION: Unchanged.", "Unchanged."),
        ("FINDINGS/IMPRESSION: Unchanged.", "Unchanged."),
        ("FINDINGS: No fracture.\nIMPRESSION:\n", "No fracture."),
        ("IMPRESSION:\nHead: No bleed.\nNeck: No mass.", "Head: No bleed.\nNeck: No mass."),
        ("IMPRESSION: Bleed.\nNOTIFICATION: The findings were phoned through.", "Bleed."),
        ("HISTORY: Clinical impression of stroke, no prior findings.", None),
        ("IMPRESSION: Bleed.\r\nCOMPARISON: None.", "Bleed."),
        ("IMPRESSION: Bleed.\nINDICATION: Fall.\nTECHNIQUE: CT.", "Bleed."),
        ("IMPRESSION: Bleed.\nADDENDUM: Seen.", "Bleed."),
        ("impression: Bleed.\nElectronically signed by the reader", "Bleed."),
        ("", None),
    ],
)
def test_section(report, section):
    assert extract_section(report) == section


@pytest.mark.parametrize(
    "rest",
    [
        "\nCLINICAL INFORMATION: 71 year old woman",
        "\nClinical details: 71 year old woman",
        "\nclinical information: 71 year old woman",
        "\n**Anamnese:** 71 Jahre",
        "\nPERTINENT CIRCUMSTANCES:\n71 year old woman",
        "\nPAST MEDICAL HISTORY: Diabetes",
        "\nREASON FOR CHEST CT: 71 year old woman",
        "\nAGE: 71",
        "\nCONTRAST: 100 mL",
        "\nCLINICAL INFORMATION\n71 year old woman",
        " CLINICAL INFORMATION: 71 year old woman",
        " Referring physician: A. Name",
    ],
)
def test_any_heading_ends_a_section(rest):
    assert extract_section(f"IMPRESSION: Mild edema.{rest}") == "Mild edema."


@pytest.mark.parametrize(
    "rest",
    [
        "\nLUNGS: Clear.",
        "\nLEFT VENTRICLE: Dilated.",
        "\nBones and soft tissues: Normal.",
        "\nLINES AND TUBES: None.",
        "\nL4-L5: Bulge.",
        "\nEF: 55%",
        "\nLVIDd: 4.5 cm",
        "\nDeceleration time: 200 ms",
        "\nE/A: 1.2",
        "\nCT HEAD WITHOUT CONTRAST: No bleed.",
        "\n2.  COPD: stable.",
        "\nRecommend clinical\ncorrelation.",
        "\nBI-RADS: 2",
        "\nThere are two changes: both small.",
        "\nCalled at 10:30.",
        "\nNO ACUTE DISEASE",
        " It is of two\nkinds: old and new.",
        " Nodule of ~5 mm, was ~ 4 mm.",
    ],
)
def test_a_body_part_a_measurement_or_a_sentence_ends_none(rest):
    assert extract_section(f"IMPRESSION: Mild edema.{rest}") == f"Mild edema.{rest}"


@pytest.mark.parametrize(
    "line_break",
    [
        *("\\.br\\", "~", "\\X0D\\", "\\X0D0A\\", "\\X0D\\\\X0A\\", "\\n", "\\r\\n"),
        *("<br>", "<BR />", "&#10;", "_x000D_\n"),
    ],
)
def test_encoded_line_breaks_read_as_real_ones(line_break):
    lines = ["HISTORY", "Cough", "IMPRESSION", "1. Nodule of ~5 mm", "2. Edema", "Signed by A Name"]
    assert extract_section(line_break.join(lines)) == "1. Nodule of ~5 mm\n2. Edema"
