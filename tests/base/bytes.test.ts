import { loadKem } from 'lattice-kem';
import { expect, test } from 'vitest';
import { contentOf } from '../../src/base/arguments.js';
import { asBytes, requireBytes } from '../../src/base/bytes.js';

const refused = expect.objectContaining({
  code: 'ERR_INVALID_TYPE',
  message: expect.stringMatching(/transferred.*out of bounds/),
});

const views = [Uint8Array, Uint32Array, DataView];

function transferred() {
  const buffer = new ArrayBuffer(64);
  const forms = [buffer, Buffer.from(buffer), ...views.map((View) => new View(buffer))];
  structuredClone(buffer, { transfer: [buffer] });
  return forms;
}

function outOfBounds() {
  const buffer = new ArrayBuffer(64, { maxByteLength: 64 });
  const forms = views.flatMap((View) => [new View(buffer, 0, 16), new View(buffer, 32)]);
  buffer.resize(8);
  return forms;
}

test.each([transferred, outOfBounds])('bytes that are gone are refused: %o', async (make) => {
  const kem = await loadKem('ML-KEM-512');
  for (const form of make()) {
    expect(() => asBytes(form)).toThrow(refused);
    expect(() => requireBytes(form, 'aad')).toThrow(/^aad must/);
    expect(() => contentOf(form, 'info')).toThrow(/^info must/);
    expect(() => kem.encapsulate(form)).toThrow(refused);
    await expect(kem.encapsulateAsync(form)).rejects.toThrow(refused);
  }
});

test('bytes that are truly empty are legal', () => {
  const shrunk = new ArrayBuffer(8, { maxByteLength: 8 });
  const tracking = new Uint8Array(shrunk);
  shrunk.resize(0);
  const empty = [new ArrayBuffer(0), new SharedArrayBuffer(0), shrunk];
  const forms = [...empty, tracking, Buffer.alloc(0), new Uint8Array(4).subarray(4)];
  for (const form of [...forms, ...views.map((View) => new View(new ArrayBuffer(8), 8))]) {
    expect(asBytes(form)).toEqual(new Uint8Array(0));
  }
});
