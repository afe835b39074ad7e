// The one lasting statement of what a recording holds, and of how much of it was checked.
import type { Child } from "../ui/dom.js";
import { html } from "../ui/dom.js";
import { counted, percent, whole } from "../ui/format.js";
import type { Tone } from "../ui/widgets.js";
import { heading, note, pill } from "../ui/widgets.js";
import type { Audit, Reel, Run } from "./api.js";
import { countTicks, gapsOf, nearestHeld } from "./spans.js";

interface Caveat {
  readonly tone: Tone;
  /** For the header. */
  readonly brief: string;
  readonly text: string;
  /** In the program's words, with files and bytes. */
  readonly details?: readonly string[];
}

const maxGapsNamed = 4;

const range = ([first, last]: Run): string =>
  first === last ? whole(first) : `${whole(first)} to ${whole(last)}`;

const ticksIn = (run: Run): string => `${run[0] === run[1] ? "only tick" : "ticks"} ${range(run)}`;

function gapsText(gaps: readonly Run[]): string {
  const more = gaps.length > maxGapsNamed ? `, and ${counted(gaps.length - maxGapsNamed, "more gap")}` : "";
  const named = gaps.slice(0, maxGapsNamed).map(range).join(", ");
  return `It lacks ${counted(countTicks(gaps), "tick")}: ${named}${more}. What broke there is not listed or counted.`;
}

function otherRevisions({ other_revisions: inJournal, divergence, revision }: Reel): number[] {
  const inBundle = divergence?.sides.map((side) => side.revision) ?? [];
  return [...new Set([...inJournal, ...inBundle])].filter((each) => each !== revision);
}

/** The gravest first. */
function caveatsOf(reel: Reel): Caveat[] {
  const { audit, damage, torn_tail: torn, unreadable = "" } = reel;
  const [gaps, revisions] = [gapsOf(reel), otherRevisions(reel)];
  const [mismatch] = audit?.mismatches ?? [];
  const caveats: (Caveat | false)[] = [
    mismatch !== undefined && {
      tone: "bad",
      brief: counted(audit?.mismatches.length ?? 0, "wrong hash", "wrong hashes"),
      text: `This build gets another hash at tick ${whole(mismatch)}. From a wrong hash to the next keyframe, the picture is not what was recorded.`,
    },
    damage.length > 0 && { tone: "bad", brief: "damaged", text: "The journal is damaged.", details: damage },
    unreadable !== "" && {
      tone: "bad",
      brief: "unreadable",
      text: "The journal can no longer be read.",
      details: [unreadable],
    },
    torn !== "" &&
      !reel.growing && {
        tone: "warn",
        brief: "torn tail",
        text: `It ends in a torn tail: what came after tick ${whole(reel.last)} is lost.`,
        details: [torn],
      },
    gaps.length > 0 && { tone: "warn", brief: counted(gaps.length, "gap"), text: gapsText(gaps) },
    revisions.length > 0 && {
      tone: "warn",
      brief: "another revision",
      text: `Simulation revision ${revisions.join(" and ")} recorded some or all of it, and this build has revision ${reel.revision}. Those ticks cannot be checked, and their picture may not be what happened.`,
    },
    !!audit?.failure && {
      tone: "warn",
      brief: "not all checked",
      text: "The check of hashes stopped early.",
      details: [audit.failure],
    },
  ];
  return caveats.filter((each) => each !== false);
}

function holdsText(reel: Reel): string {
  const recorded = range([reel.first, reel.last_recorded]);
  switch (reel.kind) {
    case "journal":
      return `${reel.first === reel.last_recorded ? "Tick" : "Ticks"} ${recorded}${reel.growing ? ", and still being written" : ""}.`;
    case "bundle":
      return `The commands of ticks ${recorded}, run again by this build.`;
    case "snapshot":
      return `The world at tick ${recorded}. Later ticks are simulated, with no hashes to check.`;
    case "scene":
      return `Ticks ${recorded} of a scene, simulated just now, with no hashes to check.`;
  }
}

function checkedText(reel: Reel, { done, matched }: Audit): string {
  const held = countTicks(reel.spans);
  if (held === 1 && matched === 1) return "Its hash matches.";
  const share = matched === held ? `all ${whole(held)}` : `${whole(matched)} of the ${whole(held)}`;
  return `Hashes match at ${share} ticks that it holds${done || matched === held ? "" : ", so far"}.`;
}

/** It says "verified" only of a whole journal whose every hash has matched. */
export function verdictPill(reel: Reel): Child {
  const { audit } = reel;
  if (!audit) return undefined;
  const [caveat] = caveatsOf(reel);
  const held = countTicks(reel.spans);
  if (caveat) return pill(caveat.tone, caveat.brief);
  if (reel.growing) return pill("plain", "following");
  if (!audit.done) return pill("plain", `checking ${percent(audit.matched / held)}`);
  return audit.matched === held ? pill("good", "verified") : pill("warn", "not all checked");
}

export function recordingPanel(reel: Reel): Child[] {
  return [
    heading("Recording"),
    note(holdsText(reel), reel.audit && ` ${checkedText(reel, reel.audit)}`),
    ...caveatsOf(reel).map(({ tone, text, details = [] }) =>
      html(
        "div",
        { class: "caveat" },
        html("p", { class: tone }, text),
        ...details.map((detail) => html("small", {}, html("bdi", {}, detail))),
      ),
    ),
  ];
}

/** Why that tick cannot be shown, if it cannot. */
export function whyNotHeld(reel: Reel, tick: number): string | undefined {
  const nearest = nearestHeld(reel, tick);
  if (nearest === Math.round(tick)) return undefined;
  const inGap = tick > reel.first && tick < reel.last;
  const reason = inGap ? "a gap there" : ticksIn([reel.first, reel.last]);
  return `The recording has ${reason}, so this is tick ${whole(nearest)}.`;
}
