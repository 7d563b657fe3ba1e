// Shows the server's chart of live ranges. A click, or Enter on a row, goes to its line.

import type { ChartMessage } from "../src/protocol";

const PAUSE_MS = 100;

const host = acquireVsCodeApi();
const main = document.querySelector("main");
let timer: number | undefined;

function post(message: ChartMessage): void {
  host.postMessage(message);
}

function follow({ target }: Event): void {
  const row = target instanceof Element ? target.closest("[data-line]") : null;
  if (row) post({ line: Number(row.getAttribute("data-line")) });
}

function tellWidth(): void {
  post({ width: document.documentElement.clientWidth });
}

addEventListener("message", ({ data }: MessageEvent<string>) => {
  const chart = new DOMParser().parseFromString(data, "image/svg+xml").documentElement;
  // As an image, its rows would be hidden from a screen reader.
  chart.setAttribute("role", "group");
  for (const row of chart.querySelectorAll("[data-line]")) {
    row.setAttribute("tabindex", "0");
    row.setAttribute("role", "link");
  }
  main?.replaceChildren(chart);
});
addEventListener("click", follow);
addEventListener("keydown", (event) => {
  if (event.key === "Enter") follow(event);
});
addEventListener("resize", () => {
  clearTimeout(timer);
  timer = setTimeout(tellWidth, PAUSE_MS);
});
tellWidth();
