// The page on a running server: it lists the rooms, and keeps one open.
import { writeAddress } from "../ui/address.js";
import { element, html, onAction, render } from "../ui/dom.js";
import { messageOf } from "../ui/format.js";
import { toast } from "../ui/widgets.js";
import type { Workbench } from "../ui/workbench.js";
import type { LiveConfig } from "./access.js";
import { Access } from "./access.js";
import { Lobby } from "./lobby.js";
import { Toolbar } from "./tools.js";

function bindControls(lobby: Lobby, access: Access): void {
  onAction("room", (name) => {
    lobby.visit(name);
  });
  onAction("retry", () => {
    lobby.retry();
  });
  onAction("verify", () => lobby.room?.verifier.toggle());
  onAction("admin", (verb) => {
    access.post(`rooms/${encodeURIComponent(lobby.room?.name ?? "")}/${verb}`).catch((error: unknown) => {
      toast("bad", `Cannot ${verb} the room`, messageOf(error));
    });
  });
}

function followBrowser(lobby: Lobby): void {
  addEventListener("popstate", () => {
    const query = new URLSearchParams(location.search);
    const room = query.get("room") ?? undefined;
    if (room === lobby.room?.name) return;
    writeAddress({ room, select: query.get("select") ?? undefined });
    lobby.followAddress();
  });
  addEventListener("pagehide", () => {
    lobby.leave();
  });
  addEventListener("pageshow", (event) => {
    if (event.persisted) location.reload();
  });
}

export async function startLive(bench: Workbench, config: LiveConfig): Promise<void> {
  for (const id of ["breaks", "players"]) element(id).after(html("section", { id: `${id}-note` }));
  const access = new Access(config);
  if (!access.mayListRooms && !access.ticket) {
    access.askToSignIn();
    return;
  }
  const lobby: Lobby = new Lobby(access, bench, () => toolbar?.refresh());
  const toolbar = access.mayEdit ? new Toolbar(bench, () => lobby.room?.takeHand()) : undefined;
  if (!toolbar) render("hint", "Your ticket is a spectator's. Drag to pan, and click to inspect.");
  bench.onSelect = () => lobby.room?.updateView();
  bindControls(lobby, access);
  followBrowser(lobby);
  if (access.ticket) lobby.followAddress();
  else await lobby.watchRooms();
}
