/**
 * An engine without relaxed SIMD refuses any module that holds it. So a script embeds the strict
 * module, with a last section of edits that make the relaxed one of it. The final two bytes say where
 * the edits start. Each has a count of bytes to keep, a jump, and a count of the fresh bytes that
 * follow it, which take the place of as many old ones.
 */
export function relaxedForm(strict: Uint8Array): Uint8Array<ArrayBuffer> {
  const end = strict.length - 2;
  const view = new DataView(strict.buffer, strict.byteOffset);
  const relaxed = new Uint8Array(2 * end);
  let to = 0;
  const take = (start: number, length: number): number => {
    relaxed.set(strict.subarray(start, start + length), to);
    to += length;
    return length;
  };
  for (let at = view.getUint16(end), from = 0; at < end; ) {
    from += take(from, view.getUint16(at)) + view.getInt16(at + 2) + view.getUint8(at + 4);
    at += 5 + take(at + 5, view.getUint8(at + 4));
  }
  return relaxed.subarray(0, to);
}
