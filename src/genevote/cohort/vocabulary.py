"""Names that tell what a column or row is."""

import re


def _words(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


def spaced(name: str) -> str:
    """`PatientID` and `patient_id` as words, which is how the patterns here are written."""
    return re.sub(r"[\s_.\-:#()]+", " ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)).strip()


_ID = r"( ?(ids?|names?|no|nr|num|number|code|barcode))?"
_UNNAMED = r"|unnamed \d+|index|index level \d+|row ?(names?|number)?"

PATIENT = _words(rf"(patient|subject|donor|individual|participant){_ID}")
PATIENT_OR_KIN = _words(
    PATIENT.pattern,
    rf"(cases?|pairs?|person|pat|pt|animal|mouse|family|submitter){_ID}",
    r"pid|mrn|usubjid|subjid",
    r"([a-z]+ ){1,2}(patient|subject|donor|participant|case|submitter) (id|barcode|uuid|number)",
    r"(patient|subject|donor|participant|case) (submitter id|identifier|uuid|key|ref|label)",
)
# Anatomy is biology, so a site counts only alone or as a place of collection.
BATCH = _words(
    rf"([a-z]+ ){{0,2}}(batch|plate|flow ?cell|lane|scanner|sequencer|instrument|operator){_ID}",
    rf"((study|collection|clinical|source|tissue source|recruitment|sequencing) )?"
    rf"(site|cent(er|re)|hospital|lab|laboratory|institut(e|ion)){_ID}",
    rf"((seq|sequencing) )?(run|chip|slide|platform|kit|lot|study|series|data ?set|tss){_ID}",
    r"(library|lib|extraction) (prep(aration)?|kit|type|selection|protocol)( [a-z]+)?",
    r"(scan|run|hyb(ridi[sz]ation)?|seq(uencing)?|processing|extraction|library) date",
)
ENDPOINT = _words(
    r"([te] )?(os|pfs|dfs|rfs|dss|css|pfi|dfi|dmfs|drfs|bcss|bmi|ecog|pcr)( \d*[a-z]+)*"
)
SAMPLE = _words(rf"(samples?|specimen|array|cell){_ID}", "barcode", "geo accession")
SAMPLE_ID = _words(SAMPLE.pattern, "id", "name", _UNNAMED)
CONTROL = _words("control|ctrl|normal|healthy|benign|untreated|negative|^neg$|^non|^no$|^wt$")
LABEL = _words("labels?", "class(es)?", "target")
# No gene symbol may match: SET, MAX and ID1 are genes.
SAMPLE_NOTE = _words(
    SAMPLE_ID.pattern,
    PATIENT.pattern,
    LABEL.pattern,
    rf"(case|pair|batch|site|cent(er|re)|hospital|plate|run|lane|chip|fold|split|group){_ID}",
    r"(replicate|cohort|study|condition|type|subtype|tissue|diagnosis|outcome|response)",
    r"(age|sex|gender|bmi|stage|grade|status|event|time|date|year|purity|rin|total|sum)",
    r"(age|survival|os|pfs|dfs|rfs|tumou?r|patient|sample|batch)( [a-z]+){1,3}",
    r"(days|months|years|time) (to|from|since)( [a-z]+){1,4}",
    r"(relapse|recurrence|death|dead|survival|follow ?up|smok(er|ing)|weight|height|gleason)",
    r"[a-z]+ (id|status|stage|grade|date|days|months|years|batch)",
)

GENE = _words(
    rf"(genes?|probes?|probe ?set|transcript|feature|ensembl|entrez)( gene)?{_ID}",
    r"(gene |hgnc |hugo )?symbol",
    r"id ref|gene accession( number)?",
)
GENE_NOTE = _words(
    GENE.pattern,
    r"id|name|(gene )?(description|title|biotype|type)",
    r"(gene |effective |transcript )?(width|length)",
    r"chr|chrom|chromosome|start|end|stop|strand|position|gc( content)?",
    r"base mean|log2? ?(fc|fold change)|padj|fdr|(.* )?p ?val(ue)?",
    r"(.* )?(call|detection)( \d+)?|detection p ?val(ue)? .+",
    _UNNAMED,
)
SUMMARY = _words(r"(grand |row |column )?(total|sum|mean|average|median)")
SYMBOL = _words(r"(gene |hgnc |hugo )?symbol", r"(external )?gene name")
DESCRIPTION = _words(r"(gene )?(description|title)")
COUNTER_SUMMARY = _words(  # what HTSeq and STAR append to their counts
    r"no feature|ambiguous|too low a qual|not aligned|alignment not unique",
    r"n (unmapped|multimapping|no feature|ambiguous)",
)

# Programs put these on a sample's name, so they match it as typed and not as `spaced` has it.
EXPRESSION_MEASURE = _words(
    r"(?:(?:raw|read|expected|normali[sz]ed).)?counts?",
    r"tpm|[fr]pkm|cpm|scaled.estimate|avg.signal",
)
QUALITY_MEASURE = _words(
    r"(?:min|max).signal|narrays|(?:array|bead).st(?:dev|derr)|(?:avg.)?nbeads",
)

SAMPLE_VALUE = _words(r"GSM\d+", r"TCGA[-.].+", r"[SED]RR\d+", r"(sample|patient)[ _]?\d+")
PLAIN_WORDS = re.compile(r"\D*[a-z]{4}\D*")  # unlike gene symbols and probe ids
SPREADSHEET_DATE = _words(
    r"\d{1,2}[-. ](jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(-\d+)?",
    r"(feb|mar|apr|sep|oct|nov|dec)-\d\d",
    r"\d{4}-\d\d-\d\d( .*)?",
    r"\d{1,2}[/.]\d{1,2}[/.]\d{2,4}",
)


MISSING = _words(
    r"|n ?a|n/a|nan|null|\?+|unk(nown)?|missing|unavailable|unspecified|no (data|information)",
    r"not (available|applicable|evaluated|evaluable|stated|reported|known|done|assessed|tested"
    r"|determined|specified|collected|recorded|performed|provided|given|documented|measured)",
)


def is_phrase(name: str) -> bool:
    """Several words, of which one is plain: `Lymph nodes`, `PFI.time`, `AFP (ng/ml)`."""
    parts = re.findall(r"[^\W_]+", spaced(re.sub(r"__\d+$", "", name)))
    is_plain = any(re.fullmatch(r"[A-Za-z][a-z]{3,}", part) for part in parts)
    return len(parts) > 1 and (is_plain or re.search(r"[\[(].*[/%].*[\])]", name) is not None)


def is_missing(cell: str) -> bool:
    """Whether a cell of text stands for no value. A lone - is a class, as in ER status."""
    return cell != "-" and means(MISSING, cell.strip("[]<>' "))


def means(pattern: re.Pattern[str], name: str) -> bool:
    return pattern.fullmatch(spaced(name)) is not None
