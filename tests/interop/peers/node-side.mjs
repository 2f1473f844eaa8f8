// A child process that answers calls with node:crypto or WebCrypto, and never loads this package.
// Bytes travel as arrays of numbers.
import crypto from 'node:crypto';
import * as webCrypto from './webcrypto-side.mjs';

const toWire = (data) => (data instanceof Uint8Array ? [...data] : data);
const source = (format, type, data) => ({
  key: format === 'der' ? Buffer.from(data) : data,
  format,
  type,
});

const nodeCrypto = {
  generate(name, publicFormat, secretFormat) {
    const { publicKey, privateKey } = crypto.generateKeyPairSync(name.toLowerCase());
    return {
      publicKey: toWire(publicKey.export({ format: publicFormat, type: 'spki' })),
      secretKey: toWire(privateKey.export({ format: secretFormat, type: 'pkcs8' })),
    };
  },
  encapsulate(_name, format, publicKey) {
    const key = crypto.createPublicKey(source(format, 'spki', publicKey));
    const { ciphertext, sharedKey } = crypto.encapsulate(key);
    return { ciphertext: toWire(ciphertext), sharedSecret: toWire(sharedKey) };
  },
  decapsulate(_name, format, secretKey, ciphertext) {
    const key = crypto.createPrivateKey(source(format, 'pkcs8', secretKey));
    return toWire(crypto.decapsulate(key, Buffer.from(ciphertext)));
  },
};

process.on('message', async ({ api, operation, args }) => {
  try {
    process.send({ result: await { nodeCrypto, webCrypto }[api][operation](...args) });
  } catch (error) {
    process.send({ error: String(error) });
  }
});
