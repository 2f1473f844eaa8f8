// PEM (RFC 7468). It is read with its white space removed, so the labels here have none either.
import { asciiBytes, concatBytes } from '../base/bytes.js';
import { decodeBase64, encodeBase64 } from './base64.js';
import { readContainer } from './containers.js';
import {
  CERTIFICATE,
  CERTIFICATE_REQUEST,
  ENCRYPTED_KEY,
  type Found,
  foreignKey,
  type Kind,
  malformed,
} from './found.js';
import type { Scratch } from './scratch.js';
import { asString, search, startsWith } from './text.js';

const DASHES = '-----';
const BEGIN = '-----BEGIN';
const END = '-----END';
const LONGEST_LABEL = 40;
const LINE_LENGTH = 64;

interface Block {
  readonly label: string;
  /** All from the BEGIN line to the next block. */
  readonly rest: Uint8Array;
}

function splitBlocks(text: Uint8Array): Block[] {
  const blocks: Block[] = [];
  for (let begin = search(text, BEGIN); begin >= 0; ) {
    const start = begin + BEGIN.length;
    begin = search(text, BEGIN, start);
    const block = text.subarray(start, begin < 0 ? text.length : begin);
    const length = search(block.subarray(0, LONGEST_LABEL + DASHES.length), DASHES);
    if (length < 0) continue;
    const label = asString(block.subarray(0, length));
    blocks.push({ label, rest: block.subarray(length + DASHES.length) });
  }
  return blocks;
}

function kindOf(label: string): Kind | undefined {
  if (label === 'PUBLICKEY') return 'public';
  if (label === 'PRIVATEKEY') return 'secret';
  if (label === 'ENCRYPTEDPRIVATEKEY') return 'encrypted';
  return label.endsWith('CERTIFICATE') ? 'certificate' : undefined;
}

function nameForeignBlock(label: string): Found {
  const [, algorithm, kind] = /^(RSA|DSA|EC)(PUBLIC|PRIVATE)KEY$/.exec(label) ?? [];
  if (algorithm) return foreignKey(kind === 'PUBLIC' ? 'public' : 'secret', algorithm);
  if (label.endsWith('CERTIFICATEREQUEST')) return CERTIFICATE_REQUEST;
  if (label.endsWith('PARAMETERS')) return { description: 'a block of parameters' };
  if (label.startsWith('OPENSSH')) return { description: 'an OpenSSH secret key' };
  if (label.startsWith('PGP')) return { description: 'a PGP block' };
  return { description: 'a PEM block that is labelled neither PUBLIC KEY nor PRIVATE KEY' };
}

function readBlock({ label, rest }: Block, wanted: Kind | undefined, scratch: Scratch): Found {
  // The encryption of RFC 1421, which OpenSSL calls traditional.
  if (startsWith(rest, 'Proc-Type:4,ENCRYPTED')) return ENCRYPTED_KEY;
  const kind = kindOf(label);
  if (!kind) return nameForeignBlock(label);
  if (wanted && kind !== wanted) {
    if (kind === 'encrypted') return ENCRYPTED_KEY;
    if (kind === 'certificate') return CERTIFICATE;
  }
  const end = search(rest, END);
  if (end < 0) {
    throw malformed(
      'a PEM block with an END line',
      'one that is cut short; in a .env file, a value of several lines needs quotes',
    );
  }
  if (!startsWith(rest, END + label + DASHES, end)) {
    throw malformed('a PEM block whose END line matches its BEGIN line', 'another END line');
  }
  const der = decodeBase64(rest.subarray(0, end), scratch);
  if (der) return readContainer(der);
  throw malformed('base64 in the PEM block', 'text with characters lost, added or changed');
}

/** Reads squeezed text. If some blocks are labelled as `wanted`, the others are left unread. */
export function readPem(text: Uint8Array, wanted: Kind | undefined, scratch: Scratch): Found[] {
  const blocks = splitBlocks(text);
  const labelled = blocks.filter(({ label }) => wanted && kindOf(label) === wanted);
  return (labelled.length > 0 ? labelled : blocks).map((block) =>
    readBlock(block, wanted, scratch),
  );
}

export function writePem(label: string, der: Uint8Array, scratch: Scratch): string {
  const newline = asciiBytes('\n');
  const body = encodeBase64(der, 'base64', scratch);
  const parts: Uint8Array[] = [asciiBytes(`${BEGIN} ${label}${DASHES}\n`)];
  for (let start = 0; start < body.length; start += LINE_LENGTH) {
    parts.push(body.subarray(start, start + LINE_LENGTH), newline);
  }
  return asString(scratch.adopt(concatBytes(...parts, asciiBytes(`${END} ${label}${DASHES}\n`))));
}
