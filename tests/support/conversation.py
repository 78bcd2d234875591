"""Drives a dialogue as a person would."""

from voiceprompt import Dialogue, Heard, actions, events


class Conversation:
    def __init__(self, prompt, policy="default", *, voice_problem=None, **options):
        self.dialogue = Dialogue(prompt, policy, **options)
        self.last = self.dialogue.start(voice_problem=voice_problem)

    def do(self, event):
        self.last = self.dialogue.handle(event)

    def say(self, *replies):
        for reply in replies:
            self.do(events.Reply(self.dialogue.turn.id, Heard.from_text(reply)))

    def submit(self, **answers):
        self.do(events.Submit(self.view.revision, answers))

    def just(self, kind):
        return [action for action in self.last if isinstance(action, kind)]

    @property
    def said(self):
        spoken = self.just(actions.Say | actions.Ask)
        return " ".join(getattr(action, "turn", action).text for action in spoken)

    @property
    def view(self):
        return self.dialogue.view()

    @property
    def response(self):
        return self.dialogue.response(prompt_id="p", at_ms=1).to_dict()
