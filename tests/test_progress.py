import io
import logging
import threading

from tumortracer_tools import progress


class Terminal(io.StringIO):
    def __init__(self, awaited):
        super().__init__()
        self.awaited, self.shown = awaited, threading.Event()

    def isatty(self):
        return True

    def write(self, text):
        if self.awaited in text:
            self.shown.set()
        return super().write(text)


def test_a_terminal_shows_a_long_step_and_not_a_short_one(monkeypatch):
    terminal = Terminal("Thinking: ")
    monkeypatch.setattr("sys.stderr", terminal)
    with progress.working("Blinking"):
        pass
    assert terminal.getvalue() == ""
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    with progress.working("Thinking"):
        assert terminal.shown.wait(60)


def test_a_log_gets_whole_lines_of_progress(monkeypatch, caplog):
    caplog.set_level(logging.INFO, "tumortracer_tools")
    assert list(progress.counted("abc", "Reading")) == list("abc") and not caplog.messages
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN_LINES", 0)
    list(progress.counted("abc", "Reading"))
    assert caplog.messages == ["Reading: 1 of 3 files.", "Reading: 2 of 3 files."]
