import { encrypt } from 'lattice-kem/age';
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
    [
      'typed and corrected',
      [FIRST, 'junk\x15pässwort🔑\x7f\x7fd\r'],
      [AGAIN, 'two \x17päss\x1a\x1b[Aword\r'],
    ],
    ['pasted twice at once', [FIRST, 'pässword\npässword\n']],
  ])('a new passphrase is hidden, when %s', async (_how, ...dialogue) => {
    const { terminal, read } = workspace({ key });
    const screen = await terminal(
      watched('TERM=dumb lk convert key --passphrase -o backup'),
      ...dialogue,
    );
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
    const screen = await terminal(line, ['Passphrase for locked: ', `${PASSPHRASE}\r`]);
    expect([screen, `${read('out')}`]).toEqual([
      'Passphrase for locked: \nexit 0\nrestored\n',
      'hello',
    ]);
  });

  test.each([
    ['open --key first sealed', 'seal --to second'],
    ['decrypt -i first file', 'encrypt -R second'],
  ])('the prompts of `%s | %s` take turns, and nothing typed shows', async (left, right) => {
    const der = keys.secret.write('der');
    const { terminal, read } = workspace({
      sealed: await seal(keys.kem, keys.publicKey, 'hello'),
      file: await encrypt(keys.publicKey, 'hello'),
      first: encrypted(der, {}, 'one'),
      second: encrypted(der, {}, 'two'),
    });
    // The command on the left starts last, and must still ask first.
    const line = watched(`(sleep 0.3; lk ${left}) | lk ${right} -o out`);
    const [first, second] = ['Passphrase for first: ', 'Passphrase for second: '];
    const screen = await terminal(line, [first, 'one\r'], [second, 'two\r']);
    expect(screen).toBe(`${first}\n${second}\nexit 0\nrestored\n`);
    expect(read('out').length).toBeGreaterThan(1120);
  });

  test('a command that ends does not turn the echo on under the prompt of another', async () => {
    const { terminal } = workspace({ key, locked: encrypted(keys.secret.write('der')) });
    const untilHidden = 'until stty -a < /dev/tty | grep -qw -- -echo; do sleep 0.05; done';
    // The first command starts with the echo on, and ends only once the second has turned it off.
    const early = `(${untilHidden}; cat key) | lk pubkey - > pub; printf ended >&2`;
    const line = `(${early}) | (sleep 0.5; lk pubkey locked > other)`;
    const screen = await terminal(line, ['ended', `${PASSPHRASE}\r`]);
    expect(screen).toBe('Passphrase for locked: ended\n');
  });

  test('a slow file has a progress line, which is erased, and binary is kept off the screen', async () => {
    const { terminal } = workspace({ key });
    const slow = 'head -c 2000000 /dev/zero; sleep 0.4; head -c 100000 /dev/zero';
    const screen = await terminal(`(${slow}) | lk encrypt -R key -o out; lk encrypt -R key key`);
    expect(screen).toMatch(/^(\d MB)+ {4}lattice-kem: An age file is binary/);
  });

  test('a message is shown if it is text, and not if it could steer the terminal', async () => {
    const [text, escapes] = await Promise.all(
      ['héllo\n', '\x1b[2J'].map((content) => seal(keys.kem, keys.publicKey, content)),
    );
    const { terminal } = workspace({ key, text, escapes });
    const screen = await terminal('lk open --key key text; lk open --key key escapes');
    expect(screen).toMatch(/^héllo\nlattice-kem: The output is binary[\w ,;-]+\n$/);
  });
});
