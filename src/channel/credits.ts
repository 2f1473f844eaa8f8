// Receipts and flow control, as docs/reference/channel-wire.md defines them. All amounts are sums of
// `holdingCost` over the bodies of the records of messages.
import { KemError } from '../base/errors.js';
import { holdingCost } from './fifo.js';
import { newRecord, RecordType } from './records.js';
import type { Timer } from './waiting.js';

/** What each side may send before its first credit record comes. */
const INITIAL_CREDIT = 64 << 10;
const BODY_BYTES = 16;
/** News that nobody is blocked on is gathered for this long. */
const REPORT_DELAY_MS = 100;
/** A record with a longer body than this may be long on its way over a slow link. */
const SHORT_BODY_BYTES = 4096;
/** No real limit is 0, so a credit with this one can announce long records. */
const ANNOUNCEMENT = 0;

export function isCredit(record: Uint8Array): boolean {
  return record[0] === RecordType.Credit && record.length === 1 + BODY_BYTES;
}

interface CreditOwner {
  readonly hidesProgress: boolean;
  /** How much more this side is willing to hold. It is negative when the buffer is overfull. */
  room(): number;
  /** Asks for `report` to be called, and its record to be sent. */
  sendReport(): void;
}

/** Keeps the accounts of both directions. Reports replace each other, so none ever queue up. */
export class Credits {
  /** Counts the peer's reports that show it to be receiving or reading. */
  timesMoved = 0;
  readonly #owner: CreditOwner;
  readonly #ours = { sent: 0, confirmed: 0, limit: INITIAL_CREDIT, lastOffer: 0, endOfLong: 0 };
  readonly #theirs = { received: 0, limit: INITIAL_CREDIT };
  #hasAnnounced = false;
  #hasPeerAnnounced = false;
  #timer: Timer | undefined;

  constructor(owner: CreditOwner) {
    this.#owner = owner;
  }

  /** One record may overshoot the limit, so that a window of any size lets data through. */
  get maySend(): boolean {
    return this.#ours.sent < this.#ours.limit;
  }

  get isAllConfirmed(): boolean {
    return this.#ours.confirmed === this.#ours.sent;
  }

  get isPeerHeldBack(): boolean {
    return this.#theirs.received >= this.#theirs.limit;
  }

  /** Whether a long record may be on its way in either direction, on a transport that hides that. */
  get mayHideProgress(): boolean {
    return this.#hasPeerAnnounced || this.#ours.confirmed < this.#ours.endOfLong;
  }

  /** Counts a record that is about to be sent. Returns the announcement that must go first, if any. */
  spend(bodyLength: number): Uint8Array | undefined {
    this.#ours.sent += holdingCost(bodyLength);
    if (!this.#owner.hidesProgress || bodyLength <= SHORT_BODY_BYTES) return undefined;
    this.#ours.endOfLong = this.#ours.sent;
    return this.#hasAnnounced ? undefined : this.#record(ANNOUNCEMENT);
  }

  /** Takes in a credit record from the peer. */
  read(record: Uint8Array): void {
    const ours = this.#ours;
    const body = new DataView(record.buffer, record.byteOffset + 1);
    const offer = Number(body.getBigUint64(8));
    this.#hasPeerAnnounced = offer === ANNOUNCEMENT;
    if (this.#hasPeerAnnounced) return;
    if (!this.isAllConfirmed || offer !== ours.lastOffer) this.timesMoved++;
    ours.confirmed = Number(body.getBigUint64(0));
    ours.lastOffer = offer;
    ours.limit = Math.max(ours.limit, offer);
    // Our next report withdraws an announcement that has served its purpose.
    if (this.#hasAnnounced && ours.confirmed >= ours.endOfLong) this.noteChange();
  }

  /** Counts a record from the peer. This is its receipt, so nothing may refuse it afterwards. */
  accept(bodyLength: number): void {
    if (this.isPeerHeldBack) throw new KemError('ERR_PROTOCOL', 'The peer sent beyond its credit');
    this.#theirs.received += holdingCost(bodyLength);
  }

  /** To be called when data has come or been read. Reports at once if the peer could run dry. */
  noteChange(): void {
    const { received, limit } = this.#theirs;
    if (this.#offer - received > 2 * Math.max(0, limit - received)) this.#owner.sendReport();
    else this.#timer ??= setTimeout(this.#owner.sendReport, REPORT_DELAY_MS);
  }

  /** Reports now what would be reported later. */
  flush(): void {
    if (this.#timer) this.#owner.sendReport();
  }

  /** The credit record to send now. */
  report(): Uint8Array {
    this.stop();
    this.#theirs.limit = Math.max(this.#theirs.limit, this.#offer);
    return this.#record(this.#offer);
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  get #offer(): number {
    return this.#theirs.received + this.#owner.room();
  }

  #record(limit: number): Uint8Array {
    this.#hasAnnounced = limit === ANNOUNCEMENT;
    const body = new DataView(new ArrayBuffer(BODY_BYTES));
    body.setBigUint64(0, BigInt(this.#theirs.received));
    body.setBigUint64(8, BigInt(limit));
    return newRecord(RecordType.Credit, new Uint8Array(body.buffer));
  }
}
