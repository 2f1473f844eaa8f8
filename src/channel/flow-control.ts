// Credits, as docs/reference/channel-wire.md defines them. All amounts are sums of `holdingCost`.
import { concatBytes } from '../base/bytes.js';
import { KemError } from '../base/errors.js';
import { draftRecord, isBare, RecordType } from './records.js';
import type { Timer } from './waiting.js';

/** What each side may send before its first credit record comes. */
const INITIAL_CREDIT = 64 << 10;
const CREDIT_BODY_BYTES = 16;
/** Keeps the sums exact when `maxBufferedBytes` is `Infinity`. */
const LARGEST_WINDOW = 2 ** 40;
/** News that nobody is blocked on is gathered for this long. */
const REPORT_DELAY_MS = 100;

/** The prologue of a handshake with flow control, which a peer without it will not match. */
export function bindFlowControl(prologue: Uint8Array): Uint8Array {
  return concatBytes(new TextEncoder().encode('lattice-kem flow control 1\0'), prologue);
}

/** Both directions of flow control. Reports replace each other, so none ever queue up. */
export class FlowControl {
  /** How much of our data the peer says that it has received. */
  acknowledged = 0;
  /** Counts the peer's reports that differ from the one before. */
  timesMoved = 0;
  readonly #window: number;
  readonly #held: () => number;
  readonly #wakeWriter: () => void;
  #peerLimit = INITIAL_CREDIT;
  #peerLastOffer = 0;
  #received = 0;
  #granted = INITIAL_CREDIT;
  #isReportDue = true;
  #isPingDue = false;
  #timer: Timer | undefined;

  /** `held` gives how much of the window the application has yet to free. */
  constructor(window: number, held: () => number, wakeWriter: () => void) {
    this.#window = Math.min(Math.ceil(window), LARGEST_WINDOW);
    this.#held = held;
    this.#wakeWriter = wakeWriter;
  }

  /** One record may overshoot the limit, so that a window of any size lets data through. */
  allows(sent: number): boolean {
    return sent < this.#peerLimit;
  }

  /** Takes in a credit or ping record. Returns false for any other. */
  readControl(record: Uint8Array): boolean {
    if (isBare(record, RecordType.Ping)) {
      this.#report();
      return true;
    }
    if (record[0] !== RecordType.Credit || record.length !== 1 + CREDIT_BODY_BYTES) return false;
    const body = new DataView(record.buffer, record.byteOffset + 1);
    const acknowledged = Number(body.getBigUint64(0));
    const offer = Number(body.getBigUint64(8));
    if (acknowledged !== this.acknowledged || offer !== this.#peerLastOffer) this.timesMoved++;
    this.acknowledged = acknowledged;
    this.#peerLastOffer = offer;
    this.#peerLimit = Math.max(this.#peerLimit, offer);
    this.#wakeWriter();
    return true;
  }

  /** Counts a record of a message from the peer. */
  admit(cost: number): void {
    if (this.#received >= this.#granted) {
      throw new KemError('ERR_PROTOCOL', 'The peer sent more than its credit allows');
    }
    this.#received += cost;
  }

  /** To be called when data has come or been read. Reports at once if the peer could run dry. */
  noteChange(): void {
    const left = Math.max(0, this.#granted - this.#received);
    if (this.#offer - this.#received > 2 * left) this.#report();
    else this.#timer ??= setTimeout(() => this.#report(), REPORT_DELAY_MS);
  }

  /** Sends now what would be reported later. */
  flush(): void {
    if (this.#timer) this.#report();
  }

  ping(): void {
    this.#isPingDue = true;
    this.#wakeWriter();
  }

  /** The next control record to send, as a draft. It goes ahead of all data and needs no credit. */
  takeControl(): Uint8Array | undefined {
    if (this.#isPingDue) {
      this.#isPingDue = false;
      return draftRecord(RecordType.Ping);
    }
    if (!this.#isReportDue) return undefined;
    this.#isReportDue = false;
    const body = new DataView(new ArrayBuffer(CREDIT_BODY_BYTES));
    body.setBigUint64(0, BigInt(this.#received));
    body.setBigUint64(8, BigInt(this.#offer));
    this.#granted = Math.max(this.#granted, this.#offer);
    return draftRecord(RecordType.Credit, new Uint8Array(body.buffer));
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  get #offer(): number {
    return this.#received - this.#held() + this.#window;
  }

  #report(): void {
    this.stop();
    this.#isReportDue = true;
    this.#wakeWriter();
  }
}
