"""A cBioPortal study, whose file of samples says which patient each one is from."""

from pathlib import Path

from genevote.cohort.cohort import Notes

PATIENT, SAMPLE = "PATIENT_ID", "SAMPLE_ID"


def samples_beside(sheet: Path) -> Path | None:
    """For a study's file of patients."""
    if "clinical" not in sheet.name or "patient" not in sheet.name:
        return None
    path = sheet.with_name(sheet.name.replace("patient", "sample"))
    return path if path.is_file() else None


def patients(table: Notes, samples: list[str]) -> Notes:
    """Each sample's patient, as a note."""
    if not samples or not {PATIENT, SAMPLE} <= table.keys():
        return {}
    patient_of = dict(zip(table[SAMPLE], table[PATIENT], strict=True))
    return {PATIENT: [patient_of.get(sample, "") for sample in samples]}
