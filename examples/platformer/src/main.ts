import Phaser from "phaser";
import { pawlPlugin } from "@pawl/client/phaser";
import { Arena } from "./arena.js";
import { showFailure } from "./hud.js";

const parent = document.getElementById("game") as HTMLElement;

/** Phaser's own scale modes count CSS pixels, which blurs a dense screen. */
function fitCanvas(game: Phaser.Game): void {
  const fit = (): void => {
    const { clientWidth, clientHeight } = parent;
    game.scale.resize(Math.round(clientWidth * devicePixelRatio), Math.round(clientHeight * devicePixelRatio));
    game.scale.setZoom(1 / devicePixelRatio);
  };
  const watchRatio = (): void => {
    fit();
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", watchRatio, { once: true });
  };
  new ResizeObserver(fit).observe(parent);
  watchRatio();
}

async function start(): Promise<Phaser.Game> {
  const response = await fetch(`join${location.search}`);
  if (!response.ok) throw new Error(`the site gave no ticket, but the status ${response.status}`);
  const { port, ticket } = (await response.json()) as { port: number; ticket: string };
  return new Phaser.Game({
    parent,
    scene: new Arena(`ws://${location.hostname}:${port}`, ticket),
    plugins: { scene: [pawlPlugin] },
    callbacks: { postBoot: fitCanvas },
    render: { mipmapFilter: "LINEAR_MIPMAP_LINEAR" },
    // Fingers go to the page's own controls, and a click must take the focus from its form.
    input: { touch: false, mouse: { preventDefaultDown: false } },
    disableContextMenu: true,
    audio: { noAudio: true },
    banner: false,
  });
}

/** To look around from the browser's console: `const { game } = await import("./game.js")`. */
export const game = await start().catch(showFailure);
