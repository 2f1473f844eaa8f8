import { readFileSync } from 'node:fs';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { BROWSERS, runInBrowser } from '../../scripts/lib/pages.js';
import { fromRoot } from '../../scripts/lib/paths.js';
import { blocksIn } from '../support/examples.js';
import { have } from '../support/requirements.js';

const [chromium] = BROWSERS;
const recipe = blocksIn(readFileSync(fromRoot('docs/recipes/encryption.md'), 'utf8'), 'js').find(
  ({ code }) => code.includes('function* openInbox'),
);

// WebCrypto's AES-GCM would let the page paint by itself, so the other cipher is the harder case.
const BODY = `
  const { loadKem, openInbox, seal } = await import('/inbox.js');
  const kem = await loadKem('X-Wing');
  const { publicKey, secretKey } = kem.generateKeyPair();
  const results = [];
  for (const aead of ['AES-256-GCM', 'ChaCha20-Poly1305']) {
    const sealing = Array.from({ length: 250 }, (_, n) => seal(kem, publicKey, 'note ' + n, { aead }));
    const distinct = await Promise.all(sealing);
    const inbox = Array.from({ length: 10000 }, (_, n) => distinct[n % 250]);
    inbox[777] = inbox[777].slice(0, -1);

    const notes = [];
    const painted = new Set();
    const paint = () => {
      document.body.textContent = notes.length;
      painted.add(notes.length);
      frame = requestAnimationFrame(paint);
    };
    let frame = requestAnimationFrame(paint);
    for await (const batch of openInbox(kem, secretKey, inbox, { aead })) notes.push(...batch);
    cancelAnimationFrame(frame);
    const wrong = notes.flatMap((note, n) => (note === 'note ' + (n % 250) ? [] : [[n, note]]));
    results.push({ count: notes.length, wrong, painted: painted.size });
  }
  return results;`;

test.skipIf(!have(chromium.name, chromium.program))(
  'the recipe opens an inbox of 10,000 messages in Chromium, while the page keeps painting',
  async () => {
    const contents = `${recipe.code}
      export { seal } from 'lattice-kem/hpke';
      export { loadKem } from 'lattice-kem/hybrid';`;
    const stdin = { contents, resolveDir: fromRoot() };
    const { outputFiles } = await build({ stdin, bundle: true, format: 'esm', write: false });
    const results = await runInBrowser(chromium, BODY, {
      bundling: { external: ['/inbox.js'] },
      scripts: new Map([['/inbox.js', outputFiles[0].contents]]),
    });
    expect(results).toMatchObject(Array(2).fill({ count: 10_000, wrong: [[777, null]] }));
    // A frozen page would show none of the 40 counts.
    for (const { painted } of results) expect(painted).toBeGreaterThan(4);
  },
);
