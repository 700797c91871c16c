// For the host: what was found damaged, and the photos that have lost their games.

import { call, READING_MS } from "./api.js";
import { complain } from "./dialog.js";
import { button, html, replace } from "./dom.js";

const REPAIRS = "/api/page/repairs";

export function repairsCard(onRecovered) {
  const element = html("section", { class: "card question", hidden: true, "aria-label": "Repairs" });
  const ask = (method) => call(method, REPAIRS).then(draw, complain);
  async function judge(ids) {
    const bar = html("progress", { "aria-label": "Progress", max: ids.length, value: "0" });
    replace(element, html("h2", {}, "Judging the photos again…"), bar);
    for (const id of ids) {
      await call("POST", `${REPAIRS}/${id}`, undefined, { patience: READING_MS }).catch(complain);
      bar.value += 1;
    }
    onRecovered();
    ask("GET");
  }
  function draw({ notices, unclaimed }) {
    const games = unclaimed.length === 1 ? "1 game" : `${unclaimed.length} games`;
    element.hidden = !notices.length && !unclaimed.length;
    replace(
      element,
      html("h2", {}, "Some kept games were damaged or lost"),
      notices.map((notice) => html("p", { class: "small" }, notice)),
      unclaimed.length > 0 && html("p", {}, `The photos of ${games} are safe, but have lost their record.`),
      html(
        "div",
        { class: "row" },
        unclaimed.length > 0 && button("Judge them again", () => judge(unclaimed), { class: "primary" }),
        notices.length > 0 && button("I have read this", () => ask("DELETE")),
      ),
    );
  }
  ask("GET");
  return element;
}
