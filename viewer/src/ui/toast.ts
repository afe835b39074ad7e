// Messages that go by themselves. News replaces news, but only more trouble displaces trouble.
import { element, html, onAction, render } from "./dom.js";
import type { Tone } from "./widgets.js";

const maxTroubles = 3;
const newsMillis = 4000;
/** Long enough to read twice. */
const troubleMillis = 12_000;

interface Message {
  readonly key: string;
  readonly tone: Tone;
  readonly title: string;
  readonly detail: string | undefined;
  faded: boolean;
}

let messages: Message[] = [];
let count = 0;

function show(): void {
  const cards = messages.map(({ key, tone, title, detail, faded }) =>
    html(
      "div",
      { class: "float", "data-key": key, hidden: faded ? "" : undefined },
      html("p", {}, html("strong", { class: tone }, title), detail && html("span", {}, detail)),
      tone === "bad" &&
        html("button", { class: "square", "aria-label": "Dismiss", "data-dismiss": key }, "✕"),
    ),
  );
  render("toast", ...cards);
  element("toast").hidden = messages.every(({ faded }) => faded);
}

function fade(key: string): void {
  for (const each of messages) each.faded ||= each.key === key;
  show();
}

export function toast(tone: Tone, title: string, detail?: string): void {
  const isTrouble = tone === "bad";
  const key = String(++count);
  const troubles = messages.filter(
    (each) => each.tone === "bad" && !each.faded && (each.title !== title || each.detail !== detail),
  );
  messages = [...troubles.slice(Number(isTrouble) - maxTroubles), { key, tone, title, detail, faded: false }];
  show();
  setTimeout(fade, isTrouble ? troubleMillis : newsMillis, key);
}

export function watchToasts(): void {
  onAction("dismiss", fade);
}
