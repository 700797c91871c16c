// The pages to print. One shows on the screen, and all of them on paper.

import { html, iconButton, replace } from "../dom.js";

/** The server draws each page as SVG, with people's text escaped. */
const drawing = (page) => new DOMParser().parseFromString(page.svg, "image/svg+xml").documentElement;

export function pagePreview() {
  let at = 0;
  const sheets = html("div", { class: "sheets" });
  const place = html("span", { class: "small", role: "status" });
  const back = iconButton("back", "Previous page", () => turnTo(at - 1));
  const forward = iconButton("forward", "Next page", () => turnTo(at + 1));
  const turner = html("div", { class: "turner", hidden: true }, back, place, forward);

  function turnTo(index) {
    const count = sheets.children.length;
    at = count && (index + count) % count;
    [...sheets.children].forEach((sheet, each) => sheet.classList.toggle("shown", each === at));
    place.textContent = `Page ${at + 1} of ${count}`;
  }

  return {
    element: html("div", { class: "preview" }, turner, sheets),
    wait: () => sheets.setAttribute("aria-busy", "true"),
    show(pages, paper) {
      const sameLength = pages.length === sheets.children.length;
      replace(
        sheets,
        pages.map((page) => html("div", { "data-paper": paper }, drawing(page))),
      );
      sheets.removeAttribute("aria-busy");
      turner.hidden = pages.length < 2;
      turnTo(sameLength ? at : 0);
    },
  };
}
