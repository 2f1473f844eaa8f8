import { loadKem } from 'lattice-kem';
import { deriveKeyPair, open, seal } from 'lattice-kem/hpke';
import * as webcrypto from 'lattice-kem/webcrypto';
import { beforeAll, describe, expect, test } from 'vitest';
import { BROWSERS, callInBrowser } from '../../scripts/lib/pages.js';
import { findWebKit, openInWebKit } from '../../scripts/lib/webkit.js';
import { AEADS, hex, KDFS, KEMS } from '../hpke/support.js';
import { seededBytes } from '../support/random.js';
import { have } from '../support/requirements.js';
import { NAMES, runCalls } from '../webcrypto/calls.mjs';

const ikm = seededBytes('ikm', 64);
const suites = [...KDFS.values()].flatMap((kdf) =>
  [...AEADS.values()].map((aead) => ({ kdf, aead, info: 'é', aad: 'a' })),
);

async function messageOf(options, index, backend) {
  const name = [...KEMS.values()][index % KEMS.size];
  const kem = await loadKem(name);
  const { publicKey, secretKey } = deriveKeyPair(kem, ikm);
  const plaintext = seededBytes('plaintext', [0, 1, 1000, 20_000][index % 4]);
  const sealed = [...(await seal(kem, publicKey, plaintext, options))];
  return { kem, secretKey, plaintext, request: { name, backend, ikm: [...ikm], sealed, options } };
}

const webKit = { name: 'WebKit', program: findWebKit(), open: openInWebKit };

for (const browser of [...BROWSERS, webKit]) {
  describe.skipIf(!have(browser.name, browser.program))(browser.name, () => {
    let messages;
    let page;
    beforeAll(async () => {
      messages = await Promise.all(
        ['wasm-simd', 'wasm'].flatMap((backend) =>
          suites.map((options, index) => messageOf(options, index, backend)),
        ),
      );
      const requests = messages.map(({ request }) => request);
      page = await callInBrowser(browser, 'tests/interop/hpke-page.mjs', 'run', requests);
    });

    test('opens Node’s HPKE messages, and Node opens its, with every KDF and AEAD', async () => {
      for (const [index, { kem, secretKey, plaintext, request }] of messages.entries()) {
        const sealed = Uint8Array.from(page.resealed[index]);
        expect(hex(await open(kem, secretKey, sealed, request.options))).toBe(hex(plaintext));
      }
    });

    test.each(NAMES)('lattice-kem/webcrypto gives for %s what it gives in Node', async (name) => {
      expect(page.calls[name]).toEqual({ ...(await runCalls(webcrypto, name)), departures: {} });
    });
  });
}
