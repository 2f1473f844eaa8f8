import { seal } from 'lattice-kem/hpke';
import { decryptSecretKey } from 'lattice-kem/keys';
import { describe, expect, test } from 'vitest';
import { findOnPath } from '../../scripts/lib/process.js';
import { workspace } from '../cli/support.js';
import { encrypted, hex, PASSPHRASE, sample } from '../keys/samples.js';
import { have } from '../support/requirements.js';

const keys = await sample('X-Wing');
const key = keys.secret.write('pem');
const [FIRST, AGAIN] = ['New passphrase: ', 'The same again: '];

/** Prints the exit code, and whether the terminal was left as it was found. */
const watched = (line) =>
  `before=$(stty -g); trap : INT; ${line}; echo "exit $?"; [ "$before" = "$(stty -g)" ] && echo restored`;

const haveScript = have(
  "util-linux's script",
  process.platform === 'linux' && findOnPath('script'),
);

describe.skipIf(!haveScript)('in a terminal', () => {
  test.each([
    ['typed and corrected', [FIRST, 'junk\x15pässwort🔑\x7f\x7fd\r'], [AGAIN, 'päss\x1aword\r']],
    ['pasted twice at once', [FIRST, 'pässword\npässword\n']],
  ])('a new passphrase is hidden, when %s', async (_how, ...dialogue) => {
    const { terminal, read } = workspace({ key });
    const screen = await terminal(watched('lk convert key --passphrase -o backup'), ...dialogue);
    expect(screen).toBe(`${FIRST}\n${AGAIN}\nexit 0\nrestored\n`);
    const restored = await decryptSecretKey(keys.kem, read('backup'), 'pässword');
    expect(hex(restored.export())).toBe(hex(keys.seed));
  });

  test.each([
    ['two that differ', 'one\rtwo\r', 'differ\nexit 1'],
    ['none', '\r', 'No passphrase was given\nexit 1'],
    ['Ctrl-D', '\x04', 'No passphrase was given\nexit 1'],
    ['Ctrl-C', 'half\x03', `${FIRST}\nexit 130`],
  ])('%s leaves no file, and the terminal as it was', async (_what, typed, ending) => {
    const { terminal, list } = workspace();
    const screen = await terminal(watched('lk keygen -o key --passphrase'), [FIRST, typed]);
    expect(screen).toContain(`${ending}\nrestored\n`);
    expect(list()).toEqual([]);
  });

  test('the prompt works while all three streams are redirected', async () => {
    const sealed = await seal(keys.kem, keys.publicKey, 'hello');
    const { terminal, read } = workspace({ sealed, locked: encrypted(keys.secret.write('der')) });
    const line = watched('lk open --key locked < sealed > out 2> errors');
    const screen = await terminal(line, ['Passphrase: ', `${PASSPHRASE}\r`]);
    expect([screen, `${read('out')}`]).toEqual(['Passphrase: \nexit 0\nrestored\n', 'hello']);
  });

  test('a message is shown if it is text, and not if it could steer the terminal', async () => {
    const [text, escapes] = await Promise.all(
      ['héllo\n', '\x1b[2J'].map((content) => seal(keys.kem, keys.publicKey, content)),
    );
    const { terminal } = workspace({ key, text, escapes });
    const screen = await terminal('lk open --key key text; lk open --key key escapes');
    expect(screen).toMatch(/^héllo\nlattice-kem: The output is binary[\w ,;]+\n$/);
  });
});
