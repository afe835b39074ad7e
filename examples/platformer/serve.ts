// A game's backend in miniature: it runs `pawl serve`, serves the page, and gives each visitor a ticket.
// `play` starts it in the repository's root, with the host and port to listen on.
import { spawn } from "node:child_process";
import { createHmac, randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { networkInterfaces, tmpdir } from "node:os";
import { createInterface } from "node:readline";

const [host = "127.0.0.1", port = "8080"] = process.argv.slice(2);
const secret = randomBytes(32).toString("hex");
const maxNameLetters = 16;
const names = ["Pip", "Mochi", "Juno", "Biscuit", "Fig", "Nova", "Pickle", "Ziggy"];
const files = new Map<string, [type: string, contents: Buffer]>([
  ["/", ["text/html", readFileSync("examples/platformer/index.html")]],
  ["/style.css", ["text/css", readFileSync("examples/platformer/style.css")]],
  ["/game.js", ["text/javascript", readFileSync("build/platformer/game.js")]],
  ["/pawl.wasm", ["application/wasm", readFileSync("build/web/pawl.wasm")]],
]);

let visitors = 0;
function nextName(): string {
  const round = Math.floor(visitors / names.length);
  return `${names[visitors++ % names.length] ?? ""} ${round > 0 ? round + 1 : ""}`.trim();
}

/** A JSON Web Token. A real game signs one after its own log-in. */
function ticketFor(player: string): string {
  const claims = { room: "main", sub: player, role: "player", exp: Math.floor(Date.now() / 1000) + 24 * 3600 };
  const parts = [{ alg: "HS256", typ: "JWT" }, claims];
  const signed = parts.map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".");
  return `${signed}.${createHmac("sha256", secret).update(signed).digest("base64url")}`;
}

const site = createServer().listen(Number(port), host);
await once(site, "listening").catch((error: unknown) => {
  const { code, message } = error as NodeJS.ErrnoException;
  const problem = code === "EADDRINUSE" ? `Port ${port} is in use` : `Cannot listen on port ${port} (${message})`;
  console.error(`${problem}. Choose another with --port N, or a free one with --port 0.`);
  process.exit(1);
});

// Any origin will do, since a page needs a ticket.
const flags = `--host ${host} --port 0 --http-port 0 --allow-origin * --json --log-level error`.split(" ");
const server = spawn("build/release/bin/pawl", ["serve", "--rules", "examples/rules/platformer.lua", ...flags], {
  // Not the whole environment, whose PAWL_ variables may be meant for another server.
  env: { PAWL_SECRET: secret, TMPDIR: tmpdir() },
  stdio: ["ignore", "pipe", "inherit"],
});
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => server.kill());
server.on("exit", (status) => {
  console.log(status === 0 ? "\nStopped." : "\nThe server has failed.");
  process.exit(status ?? 1);
});
const [firstLine] = (await once(createInterface(server.stdout), "line")) as [string];
const gamePort = (JSON.parse(firstLine) as { port: number }).port;

site.on("request", ({ url = "" }, response) => {
  const [path = "", query] = url.split("?");
  const [type, contents] = files.get(path) ?? [];
  response.setHeader("Cache-Control", "no-store");
  if (path === "/join") {
    // The server refuses control characters, and those of direction would reverse the text after a name.
    const name = new URLSearchParams(query).get("name")?.replace(/[\p{Cc}\p{Bidi_Control}]/gu, "");
    const letters = Array.from(name?.trim() ?? "");
    const ticket = ticketFor(letters.slice(0, maxNameLetters).join("") || nextName());
    response.writeHead(200, { "Content-Type": "application/json" }).end(JSON.stringify({ port: gamePort, ticket }));
  } else if (type) {
    response.writeHead(200, { "Content-Type": type }).end(contents);
  } else {
    response.writeHead(404).end();
  }
});

const pagePort = (site.address() as AddressInfo).port;
console.log(`\nOpen this in two tabs:  http://127.0.0.1:${pagePort}/`);
if (host === "127.0.0.1") {
  console.log("To let a phone join, start with --lan.");
} else {
  const cards = Object.values(networkInterfaces()).flatMap((each) => each ?? []);
  const reachable = cards.filter((card) => card.family === "IPv4" && !card.internal);
  for (const { address } of reachable) console.log(`Or on a phone:          http://${address}:${pagePort}/`);
  console.log(`Anyone on your network can join. A firewall must let in the ports ${pagePort} and ${gamePort}.`);
}
console.log("Ctrl-C stops it.");
