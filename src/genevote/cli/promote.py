"""`genevote promote`."""

from genevote.keys import checked, key_help
from genevote.reporting.console import text_table
from genevote.tracking.promotion import Promotion, PromotionRefused
from genevote.workflows.registry import PromoteKeys, promote


def describe_keys() -> str:
    return f"{key_help(PromoteKeys)}\n\nA name alone means its challenger."


def execute(typed: dict[str, str]) -> None:
    keys = checked(PromoteKeys, typed)
    try:
        promotion = promote(keys.reference, force=keys.force)
    except PromotionRefused as refusal:
        _print_evidence(refusal.promotion)
        raise
    if promotion.champion != promotion.version:
        _print_evidence(promotion)
    print(promotion.outcome)


def _print_evidence(promotion: Promotion) -> None:
    print(text_table(promotion.table), "", *promotion.evidence, sep="\n")
