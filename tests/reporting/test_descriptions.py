from genevote.reporting import markdown
from genevote.reporting.model_card import LONGEST_DESCRIPTION, with_validation

NAME = "[a](http://b.c) | <i>*d*"


def test_a_full_description_keeps_its_failures():
    metrics = {"accuracy": 0.5, "accuracy_ci_low": 0.4, "accuracy_ci_high": 0.6, "n_samples": 9}
    text = "A user's words"
    for number in range(200):
        text = with_validation(text, f"c{number}", metrics, has_failed=number == 1, page="p")
    assert len(text) <= LONGEST_DESCRIPTION and text.startswith("A user's words")
    assert "[c1]" in text and "[c199]" in text and "[c0]" not in text


def test_users_text_is_no_markdown():
    assert not set(markdown.text(NAME + "\n# `e` ~f~ _g_")) & set("[]<>*|#`~_\n") - {"#"}
    assert "://" not in markdown.text(NAME) and markdown.text("efsm_tuned") == "efsm_tuned"
