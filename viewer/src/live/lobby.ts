// Which room is open, and the list of the others.
import { pause } from "../http.js";
import { addressWith, complainOfAddress, readAddress, writeAddress } from "../ui/address.js";
import { render } from "../ui/dom.js";
import { showNotice, userText } from "../ui/widgets.js";
import type { Workbench } from "../ui/workbench.js";
import type { Access } from "./access.js";
import type { RoomSummary } from "./panels.js";
import { roomList } from "./panels.js";
import { Room } from "./room.js";
import { showTrouble, troubleOfError } from "./trouble.js";

const listMillis = 1500;
const roomName = /^[\w-]{1,64}$/;

export class Lobby {
  room: Room | undefined;
  /** Undefined until the server has taken the token. */
  private rooms: readonly RoomSummary[] | undefined;
  private isStale = false;

  constructor(
    private readonly access: Access,
    private readonly bench: Workbench,
    private readonly onRefresh: () => void,
  ) {}

  /** By the user's choice, so that Back returns from it. */
  visit(name: string): void {
    if (name === this.room?.name) {
      this.retry();
      return;
    }
    const changes = { room: name, select: undefined };
    if (this.room) history.pushState(null, "", addressWith(changes));
    writeAddress(changes);
    this.followAddress();
  }

  retry(): void {
    const { lookout } = this.room ?? {};
    if (!lookout?.client) lookout?.dial();
  }

  /** Opens the room that the address names, or else the likeliest. */
  followAddress(): void {
    const { access, rooms } = this;
    if (!access.ticket && !rooms) return;
    const name = this.addressedRoom() ?? (rooms?.find((room) => room.name === "main") ?? rooms?.[0])?.name;
    writeAddress({ room: name });
    if (name === undefined) showNotice("No rooms yet", "Make one with: pawl room create NAME SCENE");
    else if (name !== this.room?.name) this.enter(name);
  }

  leave(): void {
    this.room?.close();
    this.room = undefined;
  }

  /** Until the token is refused. */
  async watchRooms(): Promise<void> {
    for (let wait = 0; ; wait = listMillis) {
      await pause(wait);
      try {
        this.rooms = (await this.access.get<{ rooms: RoomSummary[] }>("rooms")).rooms;
        this.isStale = false;
        if (!this.room) this.followAddress();
      } catch (error) {
        const trouble = troubleOfError(error);
        this.isStale = true;
        if (trouble.kind === "sign-in") this.leave();
        if (!this.room) showTrouble(this.access, trouble);
        if (trouble.kind === "sign-in") return;
      } finally {
        this.renderRooms();
      }
    }
  }

  private addressedRoom(): string | undefined {
    const [named, own] = [readAddress("room"), this.access.ticket?.room];
    if (named === undefined || named === own) return own;
    if (own === undefined && roomName.test(named)) return named;
    complainOfAddress(
      "room",
      own === undefined ? "A room's name is 1 to 64 letters, digits, - and _." : `Your ticket is for ${own}.`,
    );
    writeAddress({ select: undefined });
    return own;
  }

  private enter(name: string): void {
    this.leave();
    this.bench.reset();
    showTrouble(this.access);
    render("subject", userText(name));
    document.title = `${name} · Pawl`;
    this.room = new Room(name, this.access, this.bench, this.onRefresh);
    this.renderRooms();
  }

  private renderRooms(): void {
    if (this.rooms) render("rooms", ...roomList(this.rooms, this.room?.name, this.isStale));
  }
}
