// Runs in Chromium or in Node, and never loads this package. Bytes travel as arrays of numbers.
const { subtle } = globalThis.crypto;

const toWire = (data) => (data instanceof ArrayBuffer ? [...new Uint8Array(data)] : data);

function importKey(name, format, data, usage) {
  const key = format === 'jwk' ? data : Uint8Array.from(data);
  return subtle.importKey(format, key, { name }, true, [usage]);
}

export async function generate(name, publicFormat, secretFormat) {
  const pair = await subtle.generateKey({ name }, true, ['encapsulateBits', 'decapsulateBits']);
  return {
    publicKey: toWire(await subtle.exportKey(publicFormat, pair.publicKey)),
    secretKey: toWire(await subtle.exportKey(secretFormat, pair.privateKey)),
  };
}

export async function encapsulate(name, format, publicKey) {
  const key = await importKey(name, format, publicKey, 'encapsulateBits');
  const { ciphertext, sharedKey } = await subtle.encapsulateBits({ name }, key);
  return { ciphertext: toWire(ciphertext), sharedSecret: toWire(sharedKey) };
}

export async function decapsulate(name, format, secretKey, ciphertext) {
  const key = await importKey(name, format, secretKey, 'decapsulateBits');
  return toWire(await subtle.decapsulateBits({ name }, key, Uint8Array.from(ciphertext)));
}
