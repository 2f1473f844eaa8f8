// The record layer, as docs/reference/channel-wire.md defines it. A record is a type and a body.
import { contentOf } from '../base/arguments.js';
import { KemError } from '../base/errors.js';
import { discard } from '../base/platform/discard.js';
import { allocateForSealing, TAG_BYTES } from '../base/platform/primitives.js';
import { MAX_FRAME_BYTES } from './cipher-state.js';
import type { Message } from './types.js';

export enum RecordType {
  Ready,
  Bytes,
  Text,
  Part,
  Close,
  Credit,
  Ping,
  Drain,
}

const MAX_BODY_BYTES = MAX_FRAME_BYTES - TAG_BYTES - 1;

/** A record with room for its tag, for `Link.sendRecord`. */
export function newRecord(type: RecordType, body?: Uint8Array): Uint8Array {
  const record = allocateForSealing(1 + (body?.length ?? 0));
  record[0] = type;
  if (body) record.set(body, 1);
  return record;
}

/** Whether this is a record of the given type with no body. */
export function isBare(record: Uint8Array, type: RecordType): boolean {
  return record.length === 1 && record[0] === type;
}

export function unexpectedRecord(record: Uint8Array, expected: string): KemError {
  const got = record.length ? `type ${record[0]} with ${record.length - 1} bytes` : 'an empty one';
  return new KemError('ERR_PROTOCOL', `Expected ${expected} from the peer, got ${got}`);
}

function tooLarge(limit: number, got: string): KemError {
  const message = `A message may have at most ${limit} bytes (maxMessageBytes), got ${got}`;
  return new KemError('ERR_MESSAGE_TOO_LARGE', message);
}

/** Copies a message into as many records as it needs. */
export function splitMessage(message: unknown, limit: number): Uint8Array[] {
  let rest = contentOf(message, 'A message');
  if (rest.length > limit) throw tooLarge(limit, `${rest.length}`);
  const records: Uint8Array[] = [];
  for (; rest.length > MAX_BODY_BYTES; rest = rest.subarray(MAX_BODY_BYTES)) {
    records.push(newRecord(RecordType.Part, rest.subarray(0, MAX_BODY_BYTES)));
  }
  records.push(newRecord(typeof message === 'string' ? RecordType.Text : RecordType.Bytes, rest));
  return records;
}

let decoder: TextDecoder | undefined;

function decodeText(bytes: Uint8Array): string {
  decoder ??= new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
  try {
    return decoder.decode(bytes);
  } catch (cause) {
    throw new KemError('ERR_PROTOCOL', 'The peer sent text that is not UTF-8', { cause });
  }
}

/** Joins records into messages. */
export class MessageJoiner {
  /** The bytes of the message so far. */
  length = 0;
  readonly #limit: number;
  #records: Uint8Array[] = [];

  constructor(limit: number) {
    this.#limit = limit;
  }

  /** Uses up `record`. Returns the message that it ends, if it ends one, and its length in bytes. */
  add(record: Uint8Array): { message: Message; length: number } | undefined {
    const type = record[0];
    const bodyLength = record.length - 1;
    // Parts must be full, so that their number is bounded along with their bytes.
    const isPart = type === RecordType.Part && bodyLength === MAX_BODY_BYTES;
    if (!isPart && type !== RecordType.Bytes && type !== RecordType.Text) {
      throw unexpectedRecord(record, 'a record of a message');
    }
    const length = this.length + bodyLength;
    if (length > this.#limit) throw tooLarge(this.#limit, `${length} or more from the peer`);
    this.#records.push(record);
    this.length = length;
    if (isPart) return undefined;

    const joined = new Uint8Array(length);
    for (const [index, part] of this.#records.entries()) {
      joined.set(part.subarray(1), index * MAX_BODY_BYTES);
      discard(part);
    }
    this.#records = [];
    this.length = 0;
    return { message: type === RecordType.Text ? decodeText(joined) : joined, length };
  }
}
