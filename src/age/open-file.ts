// Reads any range of a file, by decrypting only the chunks that it touches.
import { KemError, wrongType } from '../base/errors.js';
import { malformed } from '../formats/malformed.js';
import { Keyring, readOptions } from './arguments.js';
import { startsLikeArmor } from './armor.js';
import { openHeader } from './file-key.js';
import { type Header, HeaderReader } from './header.js';
import {
  CHUNK_BYTES,
  chunkCount,
  gatherChunks,
  notAuthentic,
  plaintextLength,
  SEALED_CHUNK_BYTES,
} from './payload.js';
import type { AgeFile, AgeOptions, BlobLike, Identities } from './types.js';

async function readRange(file: BlobLike, start: number, wanted: number): Promise<Uint8Array> {
  const end = Math.min(start + wanted, file.size);
  const bytes = new Uint8Array(await file.slice(start, end).arrayBuffer());
  if (bytes.length === end - start) return bytes;
  throw notAuthentic(`gave ${bytes.length} bytes for a range of ${end - start}`);
}

async function readHeader(file: BlobLike): Promise<[header: Header, payloadStart: number]> {
  const reader = new HeaderReader();
  for (let at = 0; at < file.size; at += CHUNK_BYTES) {
    const bytes = await readRange(file, at, CHUNK_BYTES);
    if (at === 0 && startsLikeArmor(bytes)) {
      throw malformed('a binary age file', 'text; read armor with decrypt or decryptStream');
    }
    const found = reader.push(bytes);
    if (found) return [found[0], at + bytes.length - found[1].length];
  }
  throw reader.unfinished();
}

function checkCount(label: string, value: unknown): void {
  if (typeof value !== 'number') throw wrongType(label, 'a number', value);
  if (Number.isSafeInteger(value) && value >= 0) return;
  throw new KemError('ERR_INVALID_LENGTH', `${label} must be an integer from 0 up, got ${value}`);
}

/**
 * Opens a binary age file for reading at any offset. It checks the header and the last chunk first,
 * so a file that was cut short is refused here.
 *
 * @throws as `decrypt` does, and `ERR_INVALID_ENCODING` for armor.
 */
export async function openFile(
  identities: Identities,
  file: BlobLike,
  options?: AgeOptions,
): Promise<AgeFile> {
  const { backend } = readOptions(options);
  if (typeof file?.slice !== 'function' || !Number.isSafeInteger(file.size)) {
    throw wrongType('file', 'a Blob or a File', file);
  }
  const keyring = new Keyring(identities, backend);
  const [key, start] = await readHeader(file)
    .then(async ([header, start]) => [await openHeader(keyring, header), start] as const)
    .finally(() => keyring.destroy());
  try {
    const size = plaintextLength(file.size - start);
    const count = chunkCount(size);
    const readChunks = async (first: number, end: number) => {
      const at = start + first * SEALED_CHUNK_BYTES;
      const sealed = await readRange(file, at, (end - first) * SEALED_CHUNK_BYTES);
      return gatherChunks(sealed, first, end === count)(key);
    };
    (await readChunks(count - 1, count)).fill(0);

    return Object.freeze<AgeFile>({
      size,
      async read(offset, length) {
        checkCount('offset', offset);
        checkCount('length', length);
        const end = Math.min(offset + length, size);
        if (end <= offset) return new Uint8Array(0);
        const first = Math.floor(offset / CHUNK_BYTES);
        const chunks = await readChunks(first, Math.ceil(end / CHUNK_BYTES));
        if (chunks.length === end - offset) return chunks;
        const range = chunks.slice(offset - first * CHUNK_BYTES, end - first * CHUNK_BYTES);
        chunks.fill(0);
        return range;
      },
    });
  } catch (error) {
    key.destroy();
    throw error;
  }
}
