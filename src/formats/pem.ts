// PEM (RFC 7468).
import { asciiBytes, concatBytes } from '../base/bytes.js';
import { asString } from './ascii.js';
import { encodeBase64 } from './base64.js';
import type { Scratch } from './scratch.js';

export const DASHES = '-----';
export const BEGIN = '-----BEGIN';
export const END = '-----END';
const LINE_LENGTH = 64;

export function writePem(label: string, der: Uint8Array, scratch: Scratch): string {
  const newline = asciiBytes('\n');
  const body = encodeBase64(der, 'base64', scratch);
  const parts: Uint8Array[] = [asciiBytes(`${BEGIN} ${label}${DASHES}\n`)];
  for (let start = 0; start < body.length; start += LINE_LENGTH) {
    parts.push(body.subarray(start, start + LINE_LENGTH), newline);
  }
  return asString(scratch.adopt(concatBytes(...parts, asciiBytes(`${END} ${label}${DASHES}\n`))));
}
