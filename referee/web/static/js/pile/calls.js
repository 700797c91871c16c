// Stepping through the calls that could change a result, across all the games of a pile.

import { getGame } from "../api.js";
import { complain, openDialog } from "../dialog.js";
import { button, html, icon, iconButton, keepingFocus, replace } from "../dom.js";
import { questionCard } from "../question.js";
import { shotView } from "../replay.js";
import { Session } from "../session.js";
import { standingsTable } from "./table.js";

export const callsIn = (sheets) => sheets.flatMap((sheet) => sheet.calls.map((shot) => ({ sheet, shot })));

/** The calls are fixed as it opens, so that settling one does not reshuffle the rest. */
export function openCalls(store, calls) {
  let [index, session, visits] = [0, null, 0];
  const [about, body] = [html("p", { class: "small" }), html("div", { class: "replay-body" })];
  const [result, lines] = [html("p", { role: "status" }), html("div")];
  const onward = button("Next call", goOn, { class: "primary" });
  const dialog = openDialog("Doubtful calls", [about, body], {
    kind: "replay",
    onClose: () => store.removeEventListener("change", drawOutcome),
  });
  dialog.append(html("div", { class: "pile-outcome" }, result, onward));
  const heading = dialog.querySelector("h2");
  heading.setAttribute("aria-live", "polite");
  if (calls.length > 1)
    heading.after(
      iconButton("back", "Previous call", () => go((index + calls.length - 1) % calls.length)),
      iconButton("forward", "Skip this call", () => go((index + 1) % calls.length)),
    );

  /** The shot on show, if nobody has had the last word on it. */
  const unsettled = () => session?.game.page.shots?.find(({ id, overruled }) => id === calls[index].shot && !overruled);

  function goOn() {
    const shot = unsettled();
    if (shot) return session.correct({ kind: "call", id: shot.id, call: shot.call });
    return index + 1 < calls.length ? go(index + 1) : dialog.close();
  }

  function drawOutcome() {
    const sheet = store.pile.sheets.find(({ id }) => id === calls[index].sheet.id);
    if (!sheet) return;
    const standing = sheet.status === "counted" ? `The game counts${sheet.doubtful ? ", and is in doubt" : ""}.` : "The game is set apart.";
    replace(result, html("strong", {}, `${sheet.headline}.`), ` ${standing}`);
    replace(lines, standingsTable(store.pile, sheet.players));
  }

  function draw(playing) {
    const { sheet, shot } = calls[index];
    const asked = shot === "question" && (questionCard(session) ?? html("p", {}, "The referee has no more to ask about it."));
    const view = asked ? { title: "A question", parts: html("div", { class: "pile-lines" }, asked), play() {}, finish() {} } : shotView(session, shot);
    heading.textContent = `Call ${index + 1} of ${calls.length}`;
    about.textContent = `${view?.title ?? `Shot ${shot}`}, in ${sheet.label}`;
    const undo = session.game.undo && button([icon("undo"), `Undo ${session.game.undo}`], () => session.undo());
    const gone = html("div", { class: "pile-lines" }, html("p", {}, "It is no longer a shot."), undo);
    keepingFocus(
      body,
      () => replace(body, view?.parts ?? gone),
      () => heading,
    );
    body.lastChild.append(lines);
    const next = index + 1 < calls.length ? "Next call" : "Done";
    onward.textContent = unsettled() ? `Confirm the ${unsettled().call}` : next;
    drawOutcome();
    if (view) (playing ? view.play : view.finish)();
  }

  async function go(to) {
    const visit = ++visits;
    try {
      const opened = new Session(await getGame(calls[to].sheet.id));
      if (visit !== visits) return;
      [index, session] = [to, opened];
      opened.addEventListener("change", () => (store.refresh(), opened === session && draw(false)));
      draw(true);
      dialog.querySelector(".body").scrollTo(0, 0);
    } catch (error) {
      complain(error);
    }
  }
  store.addEventListener("change", drawOutcome);
  go(0);
}
