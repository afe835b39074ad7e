// The page on `pawl view`.
import { drawGhost } from "../draw/ghost.js";
import { addressWith, complainOfAddress, readAddressNumber, writeAddress } from "../ui/address.js";
import { byId, render, throttled } from "../ui/dom.js";
import { counted } from "../ui/format.js";
import { pill, userText } from "../ui/widgets.js";
import type { Workbench } from "../ui/workbench.js";
import type { Reel } from "./api.js";
import { ReplayApi, whatIsOpen } from "./api.js";
import { desyncsOf, lanesOf } from "./marks.js";
import { ringDifferences } from "./overlay.js";
import { commandList, desyncList, divergencePanel, playerReports, transportButtons } from "./panels.js";
import { Player } from "./player.js";
import { recordingPanel, verdictPill, whyNotHeld } from "./statement.js";
import { Timeline } from "./timeline.js";
import { bindTransport } from "./transport.js";
import { watchReel } from "./watch.js";

const panelMillis = 100;

function introduce({ path, kind }: Reel): void {
  const name = path.split("/").filter(Boolean).at(-1) ?? path;
  document.title = `${name} · Pawl`;
  render("subject", userText(name));
  render("state", pill(kind === "bundle" ? "replica" : "plain", kind === "bundle" ? "desync bundle" : kind));
  render("hint", "Space plays; ← and → step. Click to inspect.");
}

async function openLinked(): Promise<ReplayApi> {
  const opened = await whatIsOpen();
  let bundle = readAddressNumber("bundle") ?? 0;
  if (bundle > opened.bundles) {
    complainOfAddress("bundle", `The recording has ${counted(opened.bundles, "desync bundle")}.`);
    bundle = 0;
  }
  writeAddress({ bundle: bundle || undefined });
  return new ReplayApi(opened, bundle);
}

function linkedTick(reel: Reel): number {
  const tick = readAddressNumber("tick");
  if (tick === undefined) return reel.divergence?.tick ?? reel.first;
  const why = whyNotHeld(reel, tick);
  if (why) complainOfAddress("tick", why);
  return tick;
}

function renderPanels(bench: Workbench, player: Player, inJournal: boolean): void {
  const { reel, moment, details } = player;
  const { divergence } = reel;
  render("transport", ...transportButtons(player.direction));
  render("verdict", verdictPill(reel));
  render("recording", ...recordingPanel(reel));
  render(
    "desync",
    ...(divergence ? divergencePanel(divergence, reel, details, inJournal) : desyncList(desyncsOf(reel))),
  );
  render("commands", ...commandList(details));
  bench.showPlayers(moment ? playerReports(moment, details) : []);
  bench.showRulesErrors(reel.audit?.rules_errors ?? []);
}

export async function startReplay(bench: Workbench): Promise<void> {
  const api = await openLinked();
  const reel = await api.reel();
  const player = new Player(api, reel, bench);
  const timeline = new Timeline(byId("timeline", HTMLCanvasElement), player);
  const refresh = throttled(panelMillis, () => {
    renderPanels(bench, player, api.bundle > 0);
  });
  player.onChange = () => {
    writeAddress({ tick: player.wanted });
    timeline.update();
    if (reel.divergence) bench.stage.redraw();
    refresh();
  };
  bench.onSelect = () => {
    player.catchUp();
  };
  bench.overlay = (pen, picture) => {
    if (player.ghost) drawGhost(pen, picture, player.ghost);
    ringDifferences(pen, picture, player.details?.differences ?? []);
  };
  // Back and Forward load the page again by themselves, unless a #fragment was edited in between.
  addEventListener("popstate", () => {
    if (location.pathname + location.search !== addressWith({})) location.reload();
  });
  introduce(reel);
  bindTransport(player, timeline);
  timeline.lanes = lanesOf(reel);
  player.seek(linkedTick(reel));
  await watchReel(api, reel, (latest) => {
    timeline.lanes = lanesOf(latest);
    player.takeReel(latest);
  });
}
