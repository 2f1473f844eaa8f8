// As much of DER (ITU-T X.690) as key files use. Only tags and lengths steer the code.
import { concatBytes } from '../base/bytes.js';
import type { OwnedBytes } from '../base/types.js';
import { malformed } from './malformed.js';

export const INTEGER = 0x02;
export const BIT_STRING = 0x03;
export const OCTET_STRING = 0x04;
export const OBJECT_IDENTIFIER = 0x06;
export const SEQUENCE = 0x30;

/** No structure that we read or name has more: PKCS#1 has ten. */
const MOST_FIELDS = 10;
/** Keeps the dotted form short enough for a message. */
const LONGEST_OID = 24;

export interface Element {
  readonly tag: number;
  /** A view into the input. */
  readonly content: Uint8Array;
}

function readAt(bytes: Uint8Array, start: number): Element & { end: number } {
  const first = bytes[start + 1] ?? 0;
  const lengthBytes = first < 0x80 ? 0 : first - 0x80;
  const contentStart = start + 2 + lengthBytes;
  if (contentStart > bytes.length) throw malformed('a DER element', 'one that is cut short');

  let length = first;
  if (first >= 0x80) {
    length = bytes.subarray(start + 2, contentStart).reduce((sum, byte) => 256 * sum + byte, 0);
    if (lengthBytes > 3 || length < 0x80 || bytes[start + 2] === 0) {
      throw malformed('a DER length', 'one that is indefinite, padded or far too large');
    }
  }
  const end = contentStart + length;
  // The claimed length stays out of the message: after damage it could be a byte of the key.
  if (end > bytes.length) throw malformed('a DER element', 'one that is cut short');
  return { tag: bytes[start] as number, content: bytes.subarray(contentStart, end), end };
}

/** Reads the one element that fills `bytes`. */
export function readElement(bytes: Uint8Array): Element {
  const element = readAt(bytes, 0);
  if (element.end === bytes.length) return element;
  throw malformed('nothing after a DER element', 'trailing bytes');
}

/** Reads the fields of a sequence, without descending into them. */
export function readFields({ tag, content }: Element): Element[] {
  if (tag !== SEQUENCE) throw malformed('a DER sequence', 'another element');
  const fields: Element[] = [];
  for (let start = 0; start < content.length; ) {
    if (fields.length === MOST_FIELDS) throw malformed('a key', 'a DER sequence of many fields');
    const field = readAt(content, start);
    fields.push(field);
    start = field.end;
  }
  return fields;
}

/** Do the fields have exactly these tags? */
export function hasTags(fields: readonly Element[], ...tags: number[]): boolean {
  return fields.length === tags.length && fields.every(({ tag }, index) => tag === tags[index]);
}

const damaged = () => malformed('an algorithm identifier', 'a damaged one');

/** Gives the dotted form. */
function readOid(element: Element | undefined): string {
  if (element?.tag !== OBJECT_IDENTIFIER || element.content.length > LONGEST_OID) throw damaged();
  const arcs: bigint[] = [];
  let arc = 0n;
  for (const byte of element.content) {
    if (arc === 0n && byte === 0x80) throw damaged();
    arc = (arc << 7n) | BigInt(byte & 0x7f);
    if (byte >= 0x80) continue;
    arcs.push(arc);
    arc = 0n;
  }
  const [joined, ...rest] = arcs;
  if (joined === undefined || arc !== 0n) throw damaged();
  const top = joined < 80n ? joined / 40n : 2n;
  return [top, joined - 40n * top, ...rest].join('.');
}

/** Reads an AlgorithmIdentifier: its OID in dotted form, and its parameters if it has any. */
export function readIdentifier(element: Element | undefined): [string, Element | undefined] {
  const [oid, parameters, extra] = element ? readFields(element) : [];
  if (extra) throw damaged();
  return [readOid(oid), parameters];
}

/** The content must be shorter than 2^16 bytes. */
export function writeElement(tag: number, ...content: Uint8Array[]): OwnedBytes {
  const length = content.reduce((sum, part) => sum + part.length, 0);
  const longForm = length < 0x100 ? [0x81, length] : [0x82, length >> 8, length & 0xff];
  return concatBytes(Uint8Array.of(tag, ...(length < 0x80 ? [length] : longForm)), ...content);
}

function writeOid(dotted: string): OwnedBytes {
  const [top = 0, second = 0, ...rest] = dotted.split('.').map(Number);
  const content = [40 * top + second, ...rest].flatMap((arc) => {
    const digits = [arc & 0x7f];
    for (let high = arc >> 7; high > 0; high >>= 7) digits.unshift(0x80 | (high & 0x7f));
    return digits;
  });
  return writeElement(OBJECT_IDENTIFIER, Uint8Array.from(content));
}

export function writeIdentifier(oid: string, ...parameters: Uint8Array[]): Uint8Array {
  return writeElement(SEQUENCE, writeOid(oid), ...parameters);
}
