// Saying the calls aloud. Many voices send their text to a server, so only one on this device is used.

import { muted } from "./kept.js";

const speech = window.speechSynthesis;

function localVoice() {
  const voices = (speech?.getVoices() ?? []).filter(({ localService, lang }) => localService && /^en/i.test(lang));
  // Safari calls every voice the default, and lists its joke voices first.
  const isToy = ({ voiceURI }) => /^com\.apple\.(eloquence|speech\.synthesis)/.test(voiceURI);
  const hasChoice = voices.some((voice) => !voice.default);
  const rank = (voice) => 4 * (hasChoice && voice.default) + 2 * !isToy(voice) + (voice.lang === navigator.language);
  return voices.reduce((best, voice) => (rank(voice) > rank(best) ? voice : best), voices[0]);
}

/** `onChange` is called when one of its questions may have another answer. */
export function voice(onChange, signal) {
  let blocked = false;
  let unlocked = false;

  function say(text) {
    const chosen = localVoice();
    if (muted.get() || !chosen) return;
    const utterance = Object.assign(new SpeechSynthesisUtterance(text), { voice: chosen, lang: chosen.lang });
    utterance.onerror = ({ error }) => {
      if (error !== "not-allowed") return;
      blocked = true;
      onChange();
    };
    speech.speak(utterance);
  }

  // iOS speaks only once something has been spoken during a tap.
  function unlock() {
    if (!unlocked || blocked) say("");
    unlocked = Boolean(localVoice()) && !muted.get();
    if (!blocked) return;
    blocked = false;
    onChange();
  }
  document.addEventListener("click", unlock, { signal });
  speech?.addEventListener?.("voiceschanged", onChange, { signal });
  signal.addEventListener("abort", () => speech?.cancel());

  return {
    say,
    isMuted: () => Boolean(muted.get()),
    hasVoice: () => Boolean(localVoice()),
    needsTap: () => blocked && !muted.get(),
    toggle() {
      muted.set(muted.get() ? "" : "yes");
      speech?.cancel();
      onChange();
    },
  };
}
