"""Which of a device's voices says the calls."""

import pytest

pytestmark = pytest.mark.slow

CHOSEN = """async (lists) => {
  const { say } = (await import("/static/js/live/voice.js")).voice(() => {}, new AbortController().signal);
  window.SpeechSynthesisUtterance = class {};
  return lists.map((voices) => {
    let chosen = null;
    Object.assign(speechSynthesis, { getVoices: () => voices, speak: ({ voice }) => (chosen = voice.voiceURI) });
    say("Hit");
    return chosen;
  });
}"""


def voice(name, *, default=False, local=True, lang="en-US"):
    return {"voiceURI": name, "default": default, "localService": local, "lang": lang}


def test_the_voice_is_the_users_own_but_no_joke_of_safaris_and_none_that_is_remote(phone):
    names = "speech.synthesis.voice.Bubbles", "eloquence.en-US.Grandpa", "voice.compact.en-GB.Daniel"
    safari = [voice(f"com.apple.{name}", default=True) for name in names]
    chrome = [voice("First"), voice("Chosen", default=True, lang="en-AU")]
    unfit = [voice("Remote", default=True, local=False), voice("French", lang="fr-FR")]
    assert phone.evaluate(CHOSEN, [safari, chrome, unfit]) == [f"com.apple.{names[2]}", "Chosen", None]
