// Files that fit in memory.
import { allocating } from '../backends/host.js';
import { contentOf } from '../base/arguments.js';
import type { Bytes, OwnedBytes } from '../base/types.js';
import { Keyring, readOptions, takeRecipients } from './arguments.js';
import { ArmorReader, ArmorWriter, startsLikeArmor } from './armor.js';
import { headerLength, openHeader, startFile } from './file-key.js';
import { HeaderReader } from './header.js';
import { loadXWing } from './load.js';
import { gatherChunks, sealedLength, spreadChunks } from './payload.js';
import type { AgeOptions, Identities, Recipients } from './types.js';

/**
 * Encrypts to an age file that each of the recipients can decrypt. A string stands for its UTF-8.
 *
 * @throws `ERR_INVALID_KEY` or `ERR_INVALID_ENCODING` for a recipient that is not an X-Wing public
 * key, and `ERR_INPUT_TOO_LARGE` for more than 1,024 of them.
 * @example
 * const file = await encrypt([alice, bob], 'Meet at noon.');
 */
export async function encrypt(
  recipients: Recipients,
  plaintext: Bytes | string,
  options?: AgeOptions,
): Promise<OwnedBytes> {
  const { armor, backend } = readOptions(options);
  const readKeys = takeRecipients(recipients);
  let bytes = contentOf(plaintext, 'plaintext');
  let isCopy = typeof plaintext === 'string';
  let file: OwnedBytes | undefined;
  try {
    let kem = loadXWing(backend);
    if ('then' in kem) {
      if (!isCopy) [bytes, isCopy] = [bytes.slice(), true];
      kem = await kem;
    }
    const keys = readKeys(kem);
    const start = headerLength(kem, keys.length);
    file = allocating(() => new Uint8Array(start + sealedLength(bytes.length)));
    const sealChunks = spreadChunks(bytes, file.subarray(start));
    const [header, key] = await startFile(kem, keys);
    file.set(header);
    await sealChunks(key).finally(() => key.destroy());
    return armor ? new ArmorWriter().push(file, true) : file;
  } catch (error) {
    file?.fill(0);
    throw error;
  } finally {
    if (isCopy) bytes.fill(0);
  }
}

/**
 * Decrypts an age file, binary or armored.
 *
 * @throws `ERR_NO_MATCHING_KEY` if it is for none of the identities, `ERR_AUTHENTICATION_FAILED` if
 * it was altered or cut short, `ERR_INVALID_ENCODING` if its header or armor is malformed, and
 * `ERR_INPUT_TOO_LARGE` if its header is past the limits.
 */
export async function decrypt(
  identities: Identities,
  file: Bytes | string,
  options?: AgeOptions,
): Promise<OwnedBytes> {
  const { backend } = readOptions(options);
  const keyring = new Keyring(identities, backend);
  try {
    const given = contentOf(file, 'file');
    const reader = new HeaderReader();
    const found = reader.push(startsLikeArmor(given) ? new ArmorReader().push(given, true) : given);
    if (!found) throw reader.unfinished();
    const [header, payload] = found;
    const openChunks = gatherChunks(payload, 0, true);
    const key = await openHeader(keyring, header);
    return await openChunks(key).finally(() => key.destroy());
  } finally {
    keyring.destroy();
  }
}
