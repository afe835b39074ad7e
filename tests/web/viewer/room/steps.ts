// What these tests do again and again.
import type { Viewer } from "../browser.js";
import type { Running } from "../programs.js";
import { admin, pawl } from "../programs.js";

export const secret = "a secret for a test, of over 32 bytes";
/** For a visit that must prepare its tab before the page loads. */
export const blank = "about:blank";

export async function ticketFor(...flags: string[]): Promise<string> {
  return (await pawl("ticket", "--secret", secret, ...flags)).trim();
}

export async function signIn(viewer: Viewer, credential: string): Promise<void> {
  await viewer.page.locator("#credential").fill(credential);
  await Promise.all([viewer.page.waitForEvent("load"), viewer.page.keyboard.press("Enter")]);
}

/** Runs the commands as the host in a room that stands still, and then takes the ticks. */
export async function step(server: Running, ticks: number, ...commands: object[]): Promise<number> {
  const lines = commands.map((command) => JSON.stringify(command)).join("\n");
  const path = `rooms/main/step?ticks=${ticks}`;
  const { tick, replies } = await admin<{ tick: number; replies: { ok: boolean }[] }>(
    server,
    "POST",
    path,
    lines,
  );
  if (!replies.every(({ ok }) => ok)) throw new Error(`refused: ${JSON.stringify(replies)}`);
  return tick;
}
