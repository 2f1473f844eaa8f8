import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { loadKem } from 'lattice-kem';
import { readSecretKey, writeSecretKey } from 'lattice-kem/keys';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { findTool, NEWEST_NODE } from '../../../scripts/lib/toolchain.js';
import { have } from '../../support/requirements.js';
import { describeExchanges, describeWebCrypto, toWire } from './exchanges.js';

const NAMES = ['ML-KEM-512', 'ML-KEM-768', 'ML-KEM-1024'];
const isNewEnough = Number.parseInt(process.versions.node, 10) >= Number(NEWEST_NODE.version);
const execPath = isNewEnough ? process.execPath : findTool(NEWEST_NODE);

describe.skipIf(!have(`Node ${NEWEST_NODE.version}`, execPath))('Node', () => {
  let child: ChildProcess;
  beforeAll(() => {
    const options = { execPath, execArgv: ['--disable-warning=ExperimentalWarning'] };
    child = fork(new URL('node-side.mjs', import.meta.url), options);
  });
  afterAll(() => child.disconnect());

  const caller =
    (api) =>
    async (operation, ...args) => {
      child.send({ api, operation, args });
      const [{ result, error }] = await once(child, 'message');
      if (error) throw new Error(error);
      return result;
    };

  describe('node:crypto', () => {
    const call = caller('nodeCrypto');
    for (const name of NAMES) {
      for (const format of ['pem', 'der', 'jwk']) {
        describeExchanges(call, { name, format, peerFormats: [format, format] });
      }

      test.each(['expanded', 'both'])(
        `reads our ${name} secret key in the form %s`,
        async (form) => {
          const kem = await loadKem(name);
          const { publicKey, secretKey } = kem.generateKeyPair();
          const { ciphertext, sharedSecret } = kem.encapsulate(publicKey);
          const pem = writeSecretKey(kem, secretKey, 'pem', { form });
          const secret = await call('decapsulate', name, 'pem', pem, toWire(ciphertext));
          expect(secret).toEqual(toWire(sharedSecret));
        },
      );
    }

    test.each(['pem', 'jwk'])('its ML-DSA key as %s is named, not read', async (format) => {
      const kem = await loadKem('ML-KEM-768');
      const { secretKey } = await call('generate', 'ML-DSA-65', format, format);
      expect(() => readSecretKey(kem, secretKey)).toThrow('got a secret key for ML-DSA-65');
    });
  });

  describe('WebCrypto', () =>
    describeWebCrypto(caller('webCrypto'), NAMES, ['MLKEM768-P256', 'MLKEM1024-P384']));
});
