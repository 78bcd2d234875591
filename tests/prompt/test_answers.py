import pytest

from voiceprompt.base.errors import Refused
from voiceprompt.prompt.answers import (
    ConfirmAnswer,
    EditTextAnswer,
    MultiSelectAnswer,
    ReorderAnswer,
    Response,
    SingleSelectAnswer,
)
from voiceprompt.prompt.fields import Confirm, EditText, MultiSelect, Reorder, SingleSelect

NAMED = {"id": "f", "label": "Field"}
ONE = SingleSelect(**NAMED, options=["a", "b"])
ANY = SingleSelect(**NAMED, options=["a"], allowOther=True)
SOME = MultiSelect(**NAMED, items=["a", "b", "c"], minSelected=1, maxSelected=2)
ORDER = Reorder(**NAMED, items=["a", "b", {"id": "c", "removable": False}], minItems=2)
TEXT = EditText(**NAMED, initialText="one\r\ntwo ", minLength=3, maxLength=12)


@pytest.mark.parametrize(
    ("field", "answer"),
    [
        (Confirm(**NAMED), None),
        (ONE, ConfirmAnswer(value=True)),
        (ONE, SingleSelectAnswer(selected_id="z")),
        (ONE, SingleSelectAnswer(selected_id="__other__", other_text="mine")),
        (ANY, SingleSelectAnswer(selected_id="__other__", other_text=" ")),
        (SOME, MultiSelectAnswer(selected_ids=[])),
        (SOME, MultiSelectAnswer(selected_ids=["a", "b", "c"])),
        (SOME, MultiSelectAnswer(selected_ids=["z"])),
        (ORDER, ReorderAnswer(ordered_ids=["a", "b"])),
        (ORDER, ReorderAnswer(ordered_ids=["a", "a", "b", "c"])),
        (ORDER, ReorderAnswer(ordered_ids=["a", "b"], removed_ids=["c"])),
        (ORDER, ReorderAnswer(ordered_ids=["c"], removed_ids=["a", "b"])),
        (TEXT, EditTextAnswer(text="  a  ")),
        (TEXT, EditTextAnswer(text="x" * 13)),
    ],
)
def test_an_answer_that_breaks_its_field_is_refused(field, answer):
    with pytest.raises(Refused, match=r"^Field: "):
        field.accept(answer)


def test_selected_ids_come_back_in_the_requests_order():
    assert SOME.accept(MultiSelectAnswer(selected_ids=["c", "a"])).selected_ids == ("a", "c")


def test_edited_is_worked_out_not_taken_on_trust():
    untouched = TEXT.accept(EditTextAnswer(text="one\r\ntwo ", edited=True))
    assert untouched.to_dict() == {"type": "editText", "text": "one\r\ntwo ", "edited": False}
    assert TEXT.accept(EditTextAnswer(text="one\ntwo ")).edited


def test_a_response_cannot_be_mistaken_for_a_yes():
    with pytest.raises(TypeError, match="neither true nor false"):
        bool(Response.still_pending("p"))


def test_a_multi_select_takes_an_own_answer_as_one_selection_where_it_allows_one():
    def field(**more):
        return MultiSelect(**NAMED, items=["x", "y"], minSelected=1, **more)

    own = MultiSelectAnswer(selected_ids=(), other_text="a spelling pass")
    assert field(allowOther=True).accept(own) == own
    both = own.model_copy(update={"selected_ids": ("x",)})
    blank = own.model_copy(update={"other_text": " "})
    for refusing, answer in [
        (field(), own),
        (field(allowOther=True), blank),
        (field(allowOther=True, maxSelected=1), both),
    ]:
        with pytest.raises(Refused):
            refusing.accept(answer)
