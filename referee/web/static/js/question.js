// The one question that would do most to settle the game, with its place enlarged.

import { pictureUrl } from "./api.js";
import { button, html, pathOf, photoButtons, svg } from "./dom.js";

/** `showPlace`, if given, is given the outline of the place. */
export function questionCard(session, showPlace) {
  const { question } = session.game.page;
  if (!question) return null;
  const { text, place, answers, ruling } = question;
  const shot = session.game.page.shots.find(({ id }) => id === question.shot);
  const view = shot ? { name: `${shot.id}-mark.jpg`, box: shot.evidence.box, ring: shot.evidence.edge } : place;
  let waiting = false; // a second tap would answer a question that is already settled
  const reply = async (correction) => {
    if (waiting) return;
    waiting = true;
    waiting = await session.correct(correction);
  };
  const answer = ({ label, correction }) => button(label, () => reply(correction));
  return html(
    "section",
    { class: "card question", "aria-label": "A question for the players" },
    html("h2", {}, text),
    html("div", { class: "asking" }, view && enlarged(session, view), html("div", {}, answers.map(answer))),
    ruling && html("p", { class: "small" }, ruling),
    html(
      "div",
      { class: "row" },
      shot && session.addPhoto && photoButtons("Take a closer photo", (file) => session.addPhoto("closer", file)),
      place && showPlace && button("Show it on the sheet", () => showPlace([place.ring]), { class: "quiet" }),
    ),
  );
}

function enlarged({ game, urlOf = pictureUrl }, { box, ring, name = "question.jpg" }) {
  const [x, y, width, height] = box;
  return svg(
    "svg",
    { viewBox: box.join(" "), role: "img", "aria-label": "The ink in question, enlarged and ringed" },
    svg("image", { href: urlOf(game, name, box), x, y, width, height }),
    svg("path", { d: pathOf([ring]) }),
  );
}
