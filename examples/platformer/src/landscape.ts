// The backdrop, and the level's slabs. They are vector shapes, so they are sharp at any zoom.
import Phaser from "phaser";
import { METER, SPRITE_SCALE, blend, paint } from "./art.js";

type Graphics = Phaser.GameObjects.Graphics;
type Random = (min: number, max: number) => number;

/** Seeded, so that all players see the same land. */
function randomFrom(seed: string): Random {
  const source = new Phaser.Math.RandomDataGenerator([seed]);
  return (min, max) => source.realInRange(min, max);
}

/** To draw on in metres, with y down. */
const sheet = (scene: Phaser.Scene): Graphics => scene.add.graphics().setScale(METER);

function drawPine(pen: Graphics, x: number, height: number): void {
  pen.fillRect(x - height * 0.025, -height / 2, height * 0.05, height / 2);
  for (let tier = 0; tier < 4; ++tier) {
    const [y, half] = [-height * (0.14 + 0.18 * tier), height * (0.2 - 0.037 * tier)];
    pen.fillTriangle(x - half, y, x + half, y, x, y - height * 0.33);
  }
}

export function drawBackdrop(scene: Phaser.Scene): void {
  const random = randomFrom("dusk");
  const layer = (parallax: number): Graphics => sheet(scene).setScrollFactor(parallax, 1).setDepth(-1);
  // Phaser scales parallax about the screen's corner, so a layer must shift to have its middle on the level's.
  const centre = (): void => {
    for (const each of layers) each.setX((scene.cameras.main.width / 2) * (1 - each.scrollFactorX));
  };

  paint(scene, "sky", 1, (pen) => {
    const colors = ["#1b1545", "#251a58", "#382272", "#5c2d88", "#9a4190", "#e0648a", "#ff9d7e", "#ffd08f"];
    pen.fillStyle = blend(pen.createLinearGradient(0, -0.5, 0, 0.5), ...colors);
    pen.fillRect(-0.5, -0.5, 1, 1);
  });
  scene.cameras.main.setBackgroundColor("#1b1545");
  const sky = scene.add.image(0, -0.8 * METER, "sky").setOrigin(0.5, 1).setDisplaySize(60 * METER, 11 * METER);
  // A texture wraps, so its top row would take on the colour of its last.
  sky.setCrop(0, 2, sky.width, sky.height - 4).setDepth(-1);

  const heavens = layer(0.03);
  for (let star = 0; star < 260; ++star) {
    const [x, y, size] = [random(-16, 16), random(-20, -5.5), random(0.015, 0.042)];
    heavens.fillStyle(0xfff4e6, random(0.3, 1) * Math.min((-y - 5) / 3, 1));
    heavens.fillTriangle(x - size, y, x + size, y, x, y - 1.4 * size);
    heavens.fillTriangle(x - size, y, x + size, y, x, y + 1.4 * size);
  }
  paint(scene, "glow", 1, (pen) => {
    pen.fillStyle = blend(pen.createRadialGradient(0, 0, 0, 0, 0, 0.5), "#ffd9a0", "#ffc08f70", "#ff9d8e24", "#ff9d8e00");
    pen.fillRect(-0.5, -0.5, 1, 1);
  });
  const glow = scene.add.image(0, -4.4 * METER, "glow").setDisplaySize(11 * METER, 11 * METER);
  const sun = scene.add.circle(0, -4.4 * METER, 1.7 * METER, 0xffe9b8);
  for (const each of [glow, sun]) each.setScrollFactor(0.03, 1).setDepth(-1);

  const clouds = layer(0.08);
  for (let x = -17; x < 17; x += random(3, 5)) {
    const [y, width] = [random(-7, -4.3), random(1.8, 3.4)];
    clouds.fillStyle(y < -5.9 ? 0xb9549a : 0xf9979a);
    for (const [shift, rise, share] of [[0, 0, 1], [0.25, 0.18, 0.5], [0.45, -0.18, 0.7]] as const) {
      clouds.fillEllipse(x + shift * width, y - rise * 0.6, share * width, 0.2, 20);
    }
  }

  const ranges = [
    { pen: layer(0.14), low: 2.9, high: 4.6, lit: 0xd3709a, shaded: 0xb85c97 },
    { pen: layer(0.28), low: 1.9, high: 3.3, lit: 0x96498f, shaded: 0x7e3e88 },
  ];
  for (const { pen, low, high, lit, shaded } of ranges) {
    pen.fillStyle(shaded).fillRect(-25, -1.1, 50, 1.1);
    for (let x = -24; x < 24; x += random(2.2, 3.8)) {
      const height = random(low, high);
      const [half, ridge] = [height * random(1.15, 1.5), x + random(-0.9, 0.9)];
      pen.fillStyle(shaded).fillTriangle(x - half, 0, x + half, 0, x, -height);
      pen.fillStyle(lit).fillTriangle(ridge, 0, x < 0 ? x + half : x - half, 0, x, -height);
    }
  }
  const [farWood, nearWood] = [layer(0.45).fillStyle(0x5c3079), layer(0.65).fillStyle(0x402566)];
  farWood.fillRect(-26, -0.6, 52, 0.6);
  for (let x = -26; x < 26; x += random(0.25, 0.7)) drawPine(farWood, x, random(1.1, 2.1));
  for (let x = -26; x < 26; x += random(0.5, 3.2)) drawPine(nearWood, x, random(1.8, 3.6));

  const layers = [heavens, glow, sun, clouds, ...ranges.map((range) => range.pen), farWood, nearWood];
  scene.events.on("update", centre).once("shutdown", () => scene.events.off("update", centre));

  scene.add.particles(0, 0, "firefly", {
    x: { min: -20 * METER, max: 20 * METER },
    y: { min: -3 * METER, max: 0 },
    speed: { min: 4, max: 18 },
    scale: { values: [0, SPRITE_SCALE * 0.7, 0] },
    lifespan: 5000,
    frequency: 110,
    advance: 5000,
  });
}

function drawWall(pen: Graphics, random: Random, right: number, bottom: number): void {
  pen.fillStyle(0x221848).fillRect(-right, -bottom, 2 * right, 2 * bottom);
  for (let row = 0; row < 4 * bottom; ++row) {
    const [y, joint] = [row / 2 - bottom + 0.03, row % 2 ? 0.25 : -0.25];
    pen.fillStyle(random(0, 1) < 0.3 ? 0x54408f : 0x43327c).fillRect(-right, y, right + joint - 0.03, 0.44);
    pen.fillStyle(random(0, 1) < 0.3 ? 0x54408f : 0x43327c).fillRect(joint + 0.03, y, right - joint - 0.03, 0.44);
  }
}

function drawEarth(pen: Graphics, random: Random, right: number, top: number): void {
  pen.fillStyle(0x221848).fillRect(-right, top, 2 * right, 16);
  pen.fillStyle(0x2c2058);
  for (let stone = 0; stone < 150; ++stone) {
    const [x, y, size] = [random(-right, right), top + random(1, 7), random(0.1, 0.26)];
    pen.fillTriangle(x - size, y, x + size, y, x - 0.3 * size, y - 0.7 * size);
    pen.fillTriangle(x - size, y, x + size, y, x + 0.3 * size, y + 0.5 * size);
  }
  pen.fillStyle(0x38276a);
  for (let x = -right; x < right; x += 0.8) pen.fillTriangle(x - 1, top, x + 1.4, top, x, top + random(0.6, 0.9));
}

function drawLedge(pen: Graphics, random: Random, right: number, top: number): void {
  for (let x = 0.25 - right; x < right; x += 0.5) {
    const tip = top + 0.42 + 0.3 * (1 - (x / right) ** 2) * random(0.5, 1);
    const [from, to] = [Math.max(x - 0.6, -right), Math.min(x + 0.6, right)];
    pen.fillStyle(0xa8566b).fillTriangle(from, top + 0.1, to, top + 0.1, x, tip);
    pen.fillStyle(0xe08a78).fillTriangle(x + 0.1, top + 0.1, to, top + 0.1, x, tip);
  }
}

function drawGrass(pen: Graphics, random: Random, right: number, top: number): void {
  pen.fillStyle(0x1f9c92).fillRect(-right, top, 2 * right, 0.16);
  for (let x = 0.15 - right; x < right; x += 0.3) pen.fillEllipse(x, top + 0.15, 0.3, random(0.12, 0.26), 10);
  pen.fillStyle(0x5fe8b4).fillRect(-right, top, 2 * right, 0.08);
  for (let x = 0.2 - right; x < right - 0.2; x += random(0.3, 1.3)) {
    pen.fillStyle(0x45cfa6);
    for (const lean of [-0.1, 0, 0.1]) pen.fillTriangle(x - 0.05, top, x + 0.05, top, x + lean, top - random(0.14, 0.22));
    if (random(0, 1) < 0.25) pen.fillStyle(0xffe9b8).fillEllipse(x, top - 0.19, 0.11, 0.11, 10);
  }
}

/** A wall, the floor or a ledge, by its size in pixels. */
export function drawSlab(scene: Phaser.Scene, seed: string, size: { width: number; height: number }): Graphics {
  const [right, bottom] = [size.width / 2 / METER, size.height / 2 / METER];
  const [random, pen] = [randomFrom(seed), sheet(scene)];
  if (bottom > right) {
    drawWall(pen, random, right, bottom);
  } else {
    (bottom > 0.5 ? drawEarth : drawLedge)(pen, random, right, -bottom);
    drawGrass(pen, random, right, -bottom);
  }
  return pen;
}
