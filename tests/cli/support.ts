import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { fromRoot } from '../../scripts/lib/paths.js';

/** A folder with `files` in it, whose shell has the command as `lk`. It goes when the test ends. */
export function workspace(files = {}) {
  const cwd = mkdtempSync(join(tmpdir(), 'lattice-kem-cli-'));
  onTestFinished(() => rmSync(cwd, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), content);
  const env = {
    PATH: process.env.PATH,
    SHELL: '/bin/sh',
    TERM: 'xterm',
    NODE: process.execPath,
    CLI: fromRoot('dist/node/cli.js'),
  };
  const withCommand = (line) => `lk() { "$NODE" "$CLI" "$@"; }; ${line}`;

  /** In a session of its own, so that it has no terminal. */
  function start(program, args) {
    const child = spawn(program, args, { cwd, env, detached: true });
    child.stdin.on('error', () => {});
    onTestFinished(() => void child.kill('SIGKILL'));
    return child;
  }

  /** Standard input stays open unless `input` is given, so a needless read would hang. */
  async function sh(line, input?) {
    const child = start('sh', ['-c', withCommand(line)]);
    if (input !== undefined) child.stdin.end(input);
    const [bytes, stderr, [code]] = await Promise.all([
      buffer(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ]);
    return { code, bytes, stdout: `${bytes}`, stderr };
  }

  return {
    sh,
    read: (name) => readFileSync(join(cwd, name)),
    mode: (name) => statSync(join(cwd, name)).mode & 0o777,
    list: () => readdirSync(cwd).sort(),

    async ok(line, input?) {
      const result = await sh(line, input);
      expect([result.code, result.stderr], line).toEqual([0, '']);
      return result;
    },

    async fails(line, code, words, input?) {
      const result = await sh(line, input);
      expect(result.stderr, line).toMatch(/^lattice-kem: [^\p{Cc}]+\n$/u);
      expect(result.stderr, line).toMatch(words);
      expect([result.code, result.stdout], line).toEqual([code, '']);
      return result;
    },

    /** Runs in a pseudo-terminal, typing each text once its prompt shows. Gives the screen. */
    async terminal(line, ...dialogue) {
      const child = start('script', ['-qec', withCommand(line), '/dev/null']);
      let screen = '';
      child.stdout.on('data', (data) => {
        screen += data;
        if (dialogue[0] && screen.endsWith(dialogue[0][0])) child.stdin.write(dialogue.shift()[1]);
      });
      await once(child, 'close');
      expect(dialogue, screen).toEqual([]);
      return screen.replaceAll('\r', '');
    },
  };
}
