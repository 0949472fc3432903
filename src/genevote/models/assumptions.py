"""What a model's probabilities and calls mean, in words."""

from genevote.models.model import Model


def describe_probabilities(model: Model) -> str:
    if model.prevalence:
        share = percent(model.prevalence)
        return f"Probabilities assume a prevalence of {share} for {model.positive}."
    if model.class_shares is not None:
        return "Probabilities assume that the classes are equally common."
    if model.scorer.gives_vote_shares:
        return "The p_ values are shares of a vote, and no probabilities for any prevalence."
    return "Probabilities are not calibrated, and hold for no stated prevalence."


def describe_cut_off(model: Model) -> str:
    if model.threshold is None:
        return "The call is the most probable class."
    rule = f"A sample is called {model.positive} from a probability of {model.threshold:.4g} up"
    aims = (f", which aims at {percent(target)} {key}" for key, target in targets_of(model).items())
    return f"{rule}{''.join(aims)}."


def targets_of(model: Model) -> dict[str, float]:
    targets = {"sensitivity": model.sensitivity, "specificity": model.specificity}
    return {key: target for key, target in targets.items() if target}


def percent(share: float) -> str:
    return f"{100 * share:.4g}%"
