// The sprites, painted at the start. Lengths here are in metres, with y down.
import type Phaser from "phaser";

/** Pixels to the metre in the scene, before the camera's zoom. */
export const METER = 64;
export const FONT = "ui-rounded, system-ui, sans-serif";
export const INK = "#1b1545";
/** Each player's colour and its shade. */
export const HUES = [
  ["#f2f0ff", "#aaa2dd"],
  ["#ffd04d", "#f08c2e"],
  ["#55e0ff", "#2a8fe0"],
  ["#9cf25c", "#3cb562"],
  ["#ff8ad0", "#d946a8"],
  ["#ff7a66", "#d93b54"],
  ["#b79bff", "#7757e8"],
  ["#5ff0c8", "#1fa8a0"],
] as const;

export const hueOf = (player: number): number => player % HUES.length;
export const colorOf = (player: number): string => HUES[hueOf(player)]?.[0] ?? INK;

/** Enough for a 4K screen. A texture's side is a power of two, so it gets mipmaps for smaller ones. */
const TEXELS_PER_METER = 256;
export const SPRITE_SCALE = METER / TEXELS_PER_METER;

export function sprite(scene: Phaser.Scene, key: string, x = 0, y = 0): Phaser.GameObjects.Image {
  return scene.add.image(x * METER, y * METER, key).setScale(SPRITE_SCALE);
}

type Pen = CanvasRenderingContext2D;

/** Paints a square of that side around its centre. */
export function paint(scene: Phaser.Scene, key: string, meters: 0.25 | 0.5 | 1 | 2, draw: (pen: Pen) => void): void {
  if (scene.textures.exists(key)) return;
  const canvas = document.createElement("canvas");
  canvas.width = canvas.height = meters * TEXELS_PER_METER;
  const pen = canvas.getContext("2d") as Pen;
  pen.setTransform(TEXELS_PER_METER, 0, 0, TEXELS_PER_METER, canvas.width / 2, canvas.height / 2);
  Object.assign(pen, { lineJoin: "round", lineCap: "round", strokeStyle: INK });
  draw(pen);
  scene.textures.addCanvas(key, canvas);
}

/** Fills an SVG path, and outlines it in ink. */
function shape(pen: Pen, path: string, fill: string | CanvasGradient, outline = 0.05): void {
  pen.fillStyle = fill;
  pen.fill(new Path2D(path));
  pen.lineWidth = outline;
  if (outline > 0) pen.stroke(new Path2D(path));
}

const oval = (x: number, y: number, rx: number, ry = rx): string =>
  `M${x - rx} ${y}a${rx} ${ry} 0 1 0 ${2 * rx} 0a${rx} ${ry} 0 1 0 ${-2 * rx} 0`;

const box = (x: number, y: number, width: number, height: number, r: number): string =>
  `M${x + r} ${y}h${width - 2 * r}q${r} 0 ${r} ${r}v${height - 2 * r}q0 ${r} ${-r} ${r}` +
  `h${2 * r - width}q${-r} 0 ${-r} ${-r}v${2 * r - height}q0 ${-r} ${r} ${-r}z`;

export function blend(gradient: CanvasGradient, ...colors: string[]): CanvasGradient {
  for (const [index, color] of colors.entries()) gradient.addColorStop(index / (colors.length - 1), color);
  return gradient;
}

const HEADGEAR = [
  "M-.3-.5Q-.5-.9-.3-.96Q-.2-.8-.08-.66M.3-.5Q.5-.9.3-.96Q.2-.8.08-.66",
  "M-.37-.4L-.38-.92L-.05-.66M.37-.4L.38-.92L.05-.66",
  oval(-0.29, -0.7, 0.16) + oval(0.29, -0.7, 0.16),
  "M0-.68Q-.04-1-.36-.92Q-.28-.7 0-.74Q.06-1 .36-.94Q.3-.7 0-.68",
];

function paintForHue(scene: Phaser.Scene, hue: number, color: string, shade: string): void {
  paint(scene, `body${hue}`, 2, (pen) => {
    shape(pen, HEADGEAR[hue % HEADGEAR.length] ?? "", color);
    const body = "M-.41-.32a.41 .41 0 0 1 .82 0L.44 .3Q.44 .7 0 .7T-.44 .3z";
    shape(pen, body, blend(pen.createLinearGradient(0, -0.7, 0, 0.7), color, color, shade));
    shape(pen, oval(0.04, 0.36, 0.25, 0.24), "#ffffff4d", 0);
    shape(pen, "M-.31-.42Q-.27-.62-.06-.65Q-.2-.56-.31-.42", "#ffffffb0", 0);
  });
  paint(scene, `foot${hue}`, 0.5, (pen) => {
    shape(pen, "M-.14 .07Q-.16-.1 0-.1Q.19-.08.19 .07z", shade);
  });
  paint(scene, `blaster${hue}`, 1, (pen) => {
    shape(pen, box(-0.2, -0.1, 0.5, 0.2, 0.08), "#544a94", 0.045);
    shape(pen, box(0.24, -0.125, 0.13, 0.25, 0.05), "#fff4e6", 0.045);
    shape(pen, box(-0.04, -0.045, 0.21, 0.06, 0.03), color, 0);
    shape(pen, oval(-0.16, 0.07, 0.11), color, 0.045);
  });
  paint(scene, `block${hue}`, 1, (pen) => {
    shape(pen, box(-0.39, -0.39, 0.78, 0.78, 0.1), shade);
    shape(pen, box(-0.3, -0.3, 0.6, 0.6, 0.06), color, 0);
    shape(pen, "M-.3-.3H.3L-.3 .3z", "#ffffff40", 0);
    shape(pen, "M0-.17L.17 0L0 .17L-.17 0z", shade, 0);
  });
  paint(scene, `bullet${hue}`, 2, (pen) => {
    shape(pen, "M0-.13L-1 0L0 .13z", blend(pen.createLinearGradient(-1, 0, 0, 0), `${color}00`, color), 0);
    shape(
      pen,
      oval(0, 0, 0.4),
      blend(pen.createRadialGradient(0, 0, 0, 0, 0, 0.4), color, `${color}40`, `${color}00`),
      0,
    );
    shape(pen, oval(0, 0, 0.15), color, 0.03);
    shape(pen, oval(0, 0, 0.085), "#ffffff", 0);
  });
  paint(scene, `spark${hue}`, 0.5, (pen) => {
    shape(pen, "M0-.2Q.04-.04.2 0Q.04 .04 0 .2Q-.04 .04-.2 0Q-.04-.04 0-.2", color, 0);
    shape(pen, oval(0, 0, 0.04), "#ffffff", 0);
  });
  paint(scene, `arrow${hue}`, 0.5, (pen) => {
    shape(pen, "M.2 0L-.16-.19L-.08 0L-.16 .19z", color);
  });
}

export function paintSprites(scene: Phaser.Scene): void {
  for (const [hue, [color, shade]] of HUES.entries()) paintForHue(scene, hue, color, shade);
  const eyes = oval(-0.15, 0, 0.125, 0.15) + oval(0.15, 0, 0.125, 0.15);
  const face = (key: string, open: string, lines: string, mouth: string): void => {
    paint(scene, key, 1, (pen) => {
      shape(pen, oval(-0.24, 0.19, 0.07, 0.04) + oval(0.24, 0.19, 0.07, 0.04), "#ff5d8f80", 0);
      shape(pen, open, "#ffffff", 0.03);
      shape(pen, lines, "transparent", 0.045);
      shape(pen, mouth, "#8c2451", 0.03);
    });
  };
  const smile = "M-.08 .2Q0 .23 .08 .2Q.06 .3 0 .3T-.08 .2";
  face("smile", eyes, "", smile);
  face("gasp", eyes, "", oval(0, 0.26, 0.05, 0.065));
  face("blink", "", "M-.24 .02Q-.15 .1-.06 .02M.24 .02Q.15 .1 .06 .02", smile);
  face("ouch", "", "M-.24-.08L-.08 0L-.24 .08M.24-.08L.08 0L.24 .08", oval(0, 0.25, 0.1, 0.08));
  paint(scene, "pupils", 0.5, (pen) => {
    shape(pen, oval(-0.15, 0, 0.07, 0.09) + oval(0.15, 0, 0.07, 0.09), INK, 0);
    shape(pen, oval(-0.17, -0.035, 0.025) + oval(0.13, -0.035, 0.025), "#ffffff", 0);
  });
  for (const [key, color] of Object.entries({ heart: "#ff5d7e", lostHeart: "#4a3a7a" })) {
    paint(scene, key, 0.5, (pen) => {
      shape(pen, "M0 .11C-.24-.04-.08-.19 0-.06C.08-.19.24-.04 0 .11", color, 0.03);
    });
  }
  paint(scene, "puff", 0.5, (pen) => {
    shape(pen, oval(0, 0, 0.2), "#ffe9dc", 0);
  });
  paint(scene, "firefly", 0.5, (pen) => {
    const glow = blend(pen.createRadialGradient(0, 0, 0, 0, 0, 0.2), "#fffbd6", "#ffe27a90", "#ffe27a20", "#ffe27a00");
    shape(pen, oval(0, 0, 0.2), glow, 0);
  });
}
