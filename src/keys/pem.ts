// PEM (RFC 7468). It is read with its white space removed, so the labels here have none either.
import { asString } from '../formats/ascii.js';
import { malformed } from '../formats/malformed.js';
import { BEGIN, DASHES, END } from '../formats/pem.js';
import type { Scratch } from '../formats/scratch.js';
import { readContainer } from './containers.js';
import {
  AGE_FILE,
  CERTIFICATE_REQUEST,
  damaged,
  ENCRYPTED_KEY,
  type Found,
  foreignKey,
  type Kind,
} from './found.js';
import { decodeAnyBase64, search, startsWith } from './text.js';

const LONGEST_LABEL = 40;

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
  if (label === 'AGEENCRYPTEDFILE') return AGE_FILE;
  if (label.startsWith('OPENSSH')) return { description: 'an OpenSSH secret key', role: 'secret' };
  if (label.startsWith('PGP')) return { description: 'a PGP block' };
  return { description: 'a PEM block that is labelled neither PUBLIC KEY nor PRIVATE KEY' };
}

/** `rest` is all from the BEGIN line to the next block, and `end` is where its END line starts. */
function readBlock(label: string, rest: Uint8Array, end: number, scratch: Scratch): Found {
  // The encryption of RFC 1421, which OpenSSL calls traditional.
  if (startsWith(rest, 'Proc-Type:4,ENCRYPTED')) return ENCRYPTED_KEY;
  if (!kindOf(label)) return nameForeignBlock(label);
  if (end < 0) {
    throw malformed(
      'a PEM block with an END line',
      'one that is cut short; in a .env file, a value of several lines needs quotes',
    );
  }
  if (!startsWith(rest, END + label + DASHES, end)) {
    throw malformed('a PEM block whose END line matches its BEGIN line', 'another END line');
  }
  const der = decodeAnyBase64(rest.subarray(0, end), scratch);
  if (der) return readContainer(der);
  throw malformed('base64 in the PEM block', 'text with characters lost, added or changed');
}

export function findPem(codes: Uint8Array, scratch: Scratch): Found[] {
  const found: Found[] = [];
  for (let next = search(codes, BEGIN); next >= 0; ) {
    const begin = next;
    next = search(codes, BEGIN, begin + BEGIN.length);
    const block = codes.subarray(begin, next < 0 ? codes.length : next);
    const labelEnd = search(block.subarray(0, BEGIN.length + LONGEST_LABEL), DASHES, BEGIN.length);
    if (labelEnd < 0) continue;
    const label = asString(block.subarray(BEGIN.length, labelEnd));
    const rest = block.subarray(labelEnd + DASHES.length);
    const end = search(rest, END);
    try {
      found.push(readBlock(label, rest, end, scratch));
    } catch (error) {
      found.push(damaged(kindOf(label), error));
    }
    if (end >= 0)
      block.fill(0, 0, block.length - rest.length + end + (END + label + DASHES).length);
  }
  return found;
}
