"""The words that tell a report's headings from the labels inside one of its sections."""

# About the patient, the order or the paperwork. A title with one of these is always a heading.
PAPERWORK = (
    r"clinical|information|info|history|hx|reasons?|indications?|question|patient|name|sex|gender"
    r"|race|ethnicity|dob|birth|mrn|accession|account|id|phone|referr\w+|order\w*|request\w*"
    r"|provider|physician|doctor|attending|resident|fellow|\w+ologist|\w+ographer|operator|reader"
    r"|reported|reviewed|approved|verified|finalized|interpreted|transcribed|authenticated"
    r"|attestation|disclaimer|communication|technique|dose|dlp|ctdi\w*|medications?|allergies"
    r"|sedation|symptoms|complaint|diagnosis|recommend\w+|demographics|admitting|comparisons?"
)
# These also stand beside a body part, as in `CT head with contrast` and `Bone age`.
MOSTLY_PAPERWORK = (
    r"details?|data|age|date|read|cc|protocol|procedures?|contrast|radiation|comments?|notes?|plan"
    r"|follow|followup|references?|medical|condition|background|relevant|additional"
)
# With no colon, only its last word tells a title from a short finding.
LAST_OF_A_TITLE = (
    r"information|info|details|data|history|indications?|question|complaint|physician|provider"
    r"|attestation|disclaimer|communication|procedures?|protocol|contrast|dose|comments?"
    r"|references|plan|condition|demographics|medications"
)
# Parts of the body, what lies in them, what is found or measured there, and with what.
BODY = (
    r"head|brain|skull|calvari\w+|scalp|face|facial|orbits?|globes?|eyes?|ears?|nose|nasal|mouth"
    r"|sinus\w*|paranasal|mastoids?|sella|pituitary|cerebr\w+|cerebell\w+|brainstem|\w*cranial"
    r"|fossa|cisterns?|matter|midline|axial|csf|willis|neck|\w*pharynx|larynx|oral|\w*thyroid"
    r"|glands?|salivary|chest|thora\w+|lungs?|lobes?|\w*pulmonary|pleura\w*|airways?|trachea"
    r"|bronch\w+|\w*mediastin\w+|hil(?:a|ar|um)|diaphragm|breasts?|axill\w+|heart|card\w+"
    r"|\w+cardi\w+"
    r"|\w*ventric\w+|\w*atri(?:um|a|al)|sept(?:um|al)|valv\w+|mitral|tricuspid|pulmonic|aort\w+"
    r"|coronar\w+|arter\w+|veins?|venous|vena|vessels?|\w*vascula\w+|carotids?|circulation|main"
    r"|circumflex|descending|diagonal|marginal|ramus|grafts?|dominance|l[av]|r[av]|[amtp]v|ivc|svc"
    r"|lad|lcx|rca|lm|pda|[iecmap]ca|[rl][uml][lq]|abdom\w+|pelvi\w+|liver|hepat\w+|gall ?bladder"
    r"|bil(?:e|iary)|ducts?|spleen|pancrea\w+|adrenals?|kidneys?|renal|ureters?|bladder|urinary"
    r"|genito\w+|gu|gi|gastr\w+|o?esophag\w+|stomach|duoden\w+|jejunum|ileum|bowel|intestin\w+"
    r"|colon|cecum|sigmoid|rectum|appendix|mesenter\w+|omentum|\w*periton\w+|reproductive|organs?"
    r"|uterus|\w+metrium|cervix|ovar\w+|adnexa\w*|placenta|fetus|prostate|test[ie]s|testicles?"
    r"|scrotum|lymph\w*|nodes?|bones?|bony|osseous|\w*skelet\w+|msk|marrow|spin(?:e|al)|cord|conus"
    r"|cervical|lumb\w+|sacr\w+|vertebra\w*|dis[ck]s?|[ctls]\d+|alignment|ribs?|sternum|clavicles?"
    r"|joints?|shoulders?|arms?|elbows?|forearms?|wrists?|hands?|fingers?|thumb|hips?|thighs?"
    r"|legs?|knees?|calf|ankles?|foot|feet|toes?|femur|femoral|tibia|fibula|patell\w+|humerus"
    r"|radius|ulna|extremit\w+|menisc\w+|ligaments?|tendons?|cartilage|labrum|cuff|[ap]cl|muscles?"
    r"|compartment|nerves?|skin|tissues?|wall|parenchyma\w*|spaces?|left|right|bilateral"
    r"|\w*thalam\w+|ganglia|pons|medulla|midbrain|callosum|cort(?:ex|ical)|sulci|mening\w+|dura"
    r"|hippocamp\w+|frontal|parietal|temporal|occipital|basilar|optic|auditory|canals?|foram\w+"
    r"|mandible|maxill\w+|jaw|teeth|dentition|tongue|tonsils?|parotids?|throat|thymus|apex|apices"
    r"|bases?|fissures?|carina|costo\w+|cavit(?:y|ies)|chambers?|root|arch|appendage|annulus"
    r"|iliacs?|celiac|subclavian|jugular|popliteal|brachial|saphenous|portal|splen\w+|ampulla"
    r"|urethra|seminal|penis|epididym\w+|vagina|perine\w+|anus|anal|groin|inguinal|hernia|flank"
    r"|ile\w+|collecting|tracts?|system|structures|silhouette|contours?|fat|\w*cutaneous|fascia"
    r"|scapula|acromi\w+|gleno\w+|biceps|labral|\w*carp(?:us|als?)|scaphoid|\w*tarsals?|phalan\w+"
    r"|acetabul\w+|calcaneus|talus|achilles|coccyx|facets?|burs\w+|synovi\w+|muscul\w+|limbs?|back"
    r"|upper|lower|anterior|posterior|medial|lateral|proximal|distal|superior|inferior|body"
    r"|lines?|tubes?|devices?|catheters?|drains?|hardware|pacemaker|leads?|stents?|support"
    r"|nodules?|mass(?:es)?|lesions?|effusions?|o?edema|fractures?|pneumo\w+|h?a?emorrhage|fluid"
    r"|ascites|\w+itis|\w+stasis|stenosis|thromb\w+|embol\w+|\w+oma|other|incidental"
    r"|(?:[lr]v)?ef|ejection|function|systolic|diastolic|rhythm|rate|pressures?|gradient|velocity|size"
    r"|volume|diameter|dimensions?|thickness|area|index|ratio|score|rads|birads|grade|tapse|rvsp"
    r"|pasp|qrs|qtc?|pr|axis|measurements?"
    r"|cta?|mr[iav]?|pet|ultrasound|doppler|echo|e[ck]g|radiographs?|ray|stress|rest|perfusion"
)
# A number with one of these is a measurement, whatever its title.
UNITS = r"%|°|(?:[cm]?m(?:l|s|sec|hg)?[23²³]?|mm hg|cc|g|l|hu|bpm|degrees)\b"
# A title has none of these, and a sentence that leads up to a colon usually has one.
OF_A_SENTENCE = (
    r"is|are|was|were|has|have|shows?|demonstrates?|reveals?|includes?|including|follows|following"
    r"|seen|noted|suggests?|measur(?:es|ing)|no|there"
)
