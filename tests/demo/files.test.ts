// The Seal view's form for a file of the user's.
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { decrypt } from 'lattice-kem/age';
import { describe, expect, test } from 'vitest';
import { haveChromium } from '../support/chromium.js';
import { demoInChromium } from './browser.js';

describe.skipIf(!haveChromium)('files in the Seal view', () => {
  const { demo, visit } = demoInChromium();

  test('a file goes there and back, and a cut file or a wrong key gives nothing to save', async () => {
    const { page, problems, announced, press } = await visit(`${demo.url}#seal`);
    const requests = [];
    page.on('request', (request) => requests.push(request.url()));
    async function download(button) {
      const [saved] = await Promise.all([page.waitForEvent('download'), press(button)]);
      const buffer = readFileSync(await saved.path());
      return { name: saved.suggestedFilename(), mimeType: 'application/octet-stream', buffer };
    }
    const choose = (label, file) => page.getByLabel(label, { exact: true }).setInputFiles(file);
    const canSave = () => page.getByRole('button', { name: 'Save the result' }).isVisible();

    const key = await download('Make a key file');
    await press('Encrypt');
    await announced('Choose a key file first');

    const original = { ...key, name: 'Q&A #1.bin', buffer: randomBytes(200_000) };
    await choose('Key file', key);
    await choose('File', original);
    await press('Encrypt');
    const encrypted = await download('Save the result');
    expect(encrypted.name).toBe('Q&A #1.bin.age');
    expect(original.buffer.equals(await decrypt(String(key.buffer), encrypted.buffer))).toBe(true);

    await choose('File', encrypted);
    expect(await canSave()).toBe(false);
    await press('Decrypt');
    const decrypted = await download('Save the result');
    expect(decrypted.name).toBe(original.name);
    expect(decrypted.buffer.equals(original.buffer)).toBe(true);

    for (const [label, file] of [
      ['Key file', await download('Make a key file')],
      ['File', { ...encrypted, buffer: encrypted.buffer.subarray(0, -1) }],
    ]) {
      await choose('Key file', key);
      await choose(label, file);
      await press('Decrypt');
      await announced('Could not decrypt Q&A #1.bin.age');
      expect(await canSave()).toBe(false);
    }
    expect(requests.filter((url) => !/^blob:|icon\.svg$/.test(url))).toEqual([]);
    expect(problems).toEqual([]);
  });
});
