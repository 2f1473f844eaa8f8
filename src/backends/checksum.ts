// The build ends the addon's file with a checksum, which the system's loader ignores. That loader
// maps a damaged file without complaint, and the process then dies of a signal or computes nonsense.
// The checksum finds accidents only: whoever can rewrite the addon can rewrite this script too.

export const CHECKSUM_BYTES = 4;

/** Each step is a bijection, so a change within one word always shows. Takes whole words only. */
export function checksum(bytes: Uint8Array): number {
  const words = new Int32Array(new Uint8Array(bytes).buffer);
  const { imul } = Math;
  let sum = 1;
  for (let index = 0, end = words.length; index < end; index++) {
    sum = imul(sum ^ (sum >>> 15) ^ (words[index] as number), 0x2c1b3c6d);
  }
  return sum;
}

export function endsWithChecksum(file: Uint8Array): boolean {
  const end = file.length - CHECKSUM_BYTES;
  if (end <= 0 || end % CHECKSUM_BYTES !== 0) return false;
  const stored = new DataView(file.buffer, file.byteOffset).getInt32(end, true);
  return stored === checksum(file.subarray(0, end));
}
