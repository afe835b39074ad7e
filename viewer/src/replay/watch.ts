// Asks `pawl view` again and again what it has: a journal grows, its check goes on, and the program
// may be stopped or started again on another file.
import { HttpError, pause } from "../http.js";
import { html, render } from "../ui/dom.js";
import { messageOf } from "../ui/format.js";
import type { Reel, ReplayApi } from "./api.js";
import { whatIsOpen } from "./api.js";

const pollMillis = 700;
const anotherRecording = 409;

/** Nothing of the old world may outlast it, so the page starts afresh. */
async function reloadIfReplaced(api: ReplayApi): Promise<void> {
  const { id, path } = await whatIsOpen();
  if (id === api.opened.id) return;
  if (path === api.opened.path) location.reload();
  else location.replace(location.pathname);
  await new Promise(() => undefined);
}

/** Never returns. `take` is given the reel each time that the program answers. */
export async function watchReel(api: ReplayApi, first: Reel, take: (reel: Reel) => void): Promise<never> {
  for (let reel = first; ;) {
    await pause(pollMillis);
    try {
      await reloadIfReplaced(api);
      if (reel.kind === "journal") reel = await api.reel();
      render("banner");
      take(reel);
    } catch (error) {
      if (isReplaced(error)) continue;
      const text = isDown(error)
        ? "pawl view has stopped. The page goes on when it is started again on this port."
        : messageOf(error);
      render("banner", html("span", { class: "bad" }, text));
    }
  }
}

const isDown = (error: unknown): boolean => error instanceof HttpError && error.status === 0;
const isReplaced = (error: unknown): boolean =>
  error instanceof HttpError && error.status === anotherRecording;

/** `watchReel` deals with these, so others need not tell of them. */
export const isOutage = (error: unknown): boolean => isDown(error) || isReplaced(error);
