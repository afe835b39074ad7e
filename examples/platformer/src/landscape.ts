// The backdrop, and the level's slabs. They are vector shapes, so they are sharp at any zoom.
import Phaser from "phaser";
import { INK, METER, SPRITE_SCALE, blend, paint } from "./art.js";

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

/** Far things scroll by a smaller share of the camera's move. */
function addLayer<Layer extends Graphics | Phaser.GameObjects.Container>(layer: Layer, share: number): Layer {
  const { events, cameras } = layer.scene;
  // Phaser measures the scroll from the screen's corner, so this puts the layer's middle on the level's.
  const centre = (): void => {
    layer.x = (cameras.main.width / 2) * (1 - share);
  };
  events.on("update", centre);
  layer.once("destroy", () => events.off("update", centre));
  layer.setScrollFactor(share, 1);
  layer.setDepth(-1);
  return layer;
}

function drawSky(scene: Phaser.Scene, random: Random): void {
  paint(scene, "sky", 1, (pen) => {
    const colors = [INK, "#251a58", "#382272", "#5c2d88", "#9a4190", "#e0648a", "#ff9d7e", "#ffd08f"];
    pen.fillStyle = blend(pen.createLinearGradient(0, -0.5, 0, 0.5), ...colors);
    pen.fillRect(-0.5, -0.5, 1, 1);
  });
  scene.cameras.main.setBackgroundColor(INK);
  const sky = scene.add
    .image(0, -0.8 * METER, "sky")
    .setOrigin(0.5, 1)
    .setDisplaySize(60 * METER, 11 * METER);
  // A texture wraps, so its top row would take on the colour of its last.
  sky.setCrop(0, 2, sky.width, sky.height - 4).setDepth(-1);

  const stars = addLayer(sheet(scene), 0.03);
  for (let star = 0; star < 260; ++star) {
    const [x, y, size] = [random(-16, 16), random(-20, -5.5), random(0.015, 0.042)];
    stars.fillStyle(0xfff4e6, random(0.3, 1) * Math.min((-y - 5) / 3, 1));
    stars.fillTriangle(x - size, y, x + size, y, x, y - 1.4 * size);
    stars.fillTriangle(x - size, y, x + size, y, x, y + 1.4 * size);
  }

  paint(scene, "glow", 1, (pen) => {
    const colors = ["#ffd9a0", "#ffc08f70", "#ff9d8e24", "#ff9d8e00"];
    pen.fillStyle = blend(pen.createRadialGradient(0, 0, 0, 0, 0, 0.5), ...colors);
    pen.fillRect(-0.5, -0.5, 1, 1);
  });
  const [sunX, sunY] = [2.5 * METER, -4.4 * METER];
  const glow = scene.add.image(sunX, sunY, "glow").setDisplaySize(11 * METER, 11 * METER);
  addLayer(scene.add.container(0, 0, [glow, scene.add.circle(sunX, sunY, 1.6 * METER, 0xffe9b8)]), 0.03);

  const clouds = addLayer(sheet(scene), 0.08);
  for (let x = -17; x < 17; x += random(3, 5)) {
    const [y, width] = [random(-7, -4.3), random(1.8, 3.4)];
    clouds.fillStyle(y < -5.9 ? 0xb9549a : 0xf9979a).fillEllipse(x, y, width, 0.2, 20);
    clouds.fillEllipse(x + 0.25 * width, y - 0.11, 0.5 * width, 0.2, 20);
    clouds.fillEllipse(x + 0.45 * width, y + 0.11, 0.7 * width, 0.2, 20);
  }
}

function drawMountains(pen: Graphics, random: Random, highest: number, lit: number, shaded: number): void {
  pen.fillStyle(shaded).fillRect(-25, -1.1, 50, 1.1);
  for (let x = -24; x < 24; x += random(2.2, 3.8)) {
    const height = highest * random(0.6, 1);
    const [half, ridge] = [height * random(1.15, 1.5), x + random(-0.9, 0.9)];
    pen.fillStyle(shaded).fillTriangle(x - half, 0, x + half, 0, x, -height);
    pen.fillStyle(lit).fillTriangle(ridge, 0, x < 2 ? x + half : x - half, 0, x, -height);
  }
}

export function drawBackdrop(scene: Phaser.Scene): void {
  const random = randomFrom("dusk");
  drawSky(scene, random);
  drawMountains(addLayer(sheet(scene), 0.14), random, 4.6, 0xd3709a, 0xb85c97);
  drawMountains(addLayer(sheet(scene), 0.28), random, 3.3, 0x96498f, 0x7e3e88);
  const farWood = addLayer(sheet(scene), 0.45).fillStyle(0x5c3079).fillRect(-26, -0.6, 52, 0.6);
  for (let x = -26; x < 26; x += random(0.25, 0.7)) drawPine(farWood, x, random(1.1, 2.1));
  const nearWood = addLayer(sheet(scene), 0.65).fillStyle(0x402566);
  for (let x = -26; x < 26; x += random(0.5, 3.2)) drawPine(nearWood, x, random(1.8, 3.6));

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
  const facets = 6;
  let [x, y] = [-right, top + 0.22];
  for (let facet = 1; facet <= facets; ++facet) {
    const nextX = right * ((2 * facet) / facets - 1);
    const nextY = top + 0.22 + (1 - (nextX / right) ** 2) * random(0.25, 0.45);
    pen.fillStyle(0xd47d74).fillTriangle(x, top, nextX, top, nextX, nextY);
    pen.fillStyle(0xb05e70).fillTriangle(x, top, nextX, nextY, x, y);
    [x, y] = [nextX, nextY];
  }
}

function drawGrass(pen: Graphics, random: Random, right: number, top: number): void {
  pen.fillStyle(0x1f9c92).fillRect(-right, top, 2 * right, 0.16);
  for (let x = 0.15 - right; x < right; x += 0.3) pen.fillEllipse(x, top + 0.15, 0.3, random(0.12, 0.26), 10);
  pen.fillStyle(0x5fe8b4).fillRect(-right, top, 2 * right, 0.08);
  for (let x = 0.2 - right; x < right - 0.2; x += random(0.3, 1.3)) {
    pen.fillStyle(0x45cfa6);
    for (const lean of [-0.1, 0, 0.1])
      pen.fillTriangle(x - 0.05, top, x + 0.05, top, x + lean, top - random(0.14, 0.22));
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
