import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { root } from '../../scripts/lib/paths.js';
import { demoForThisTest, startDemo } from './support.js';

function launch(command, options = [], env = {}) {
  const child = spawn(process.execPath, ['--import', 'tsx', `demo/${command}.ts`, ...options], {
    cwd: root,
    env: { ...process.env, PORT: '', NODE_NO_WARNINGS: '1', ...env },
  });
  onTestFinished(() => void child.kill());
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].on('data', (text) => {
      output[stream] += text;
    });
  }
  return { child, output, done: once(child, 'close').then(([code]) => ({ code, ...output })) };
}

test('the terminal client agrees with a server on WebAssembly, which then stops cleanly', async () => {
  const server = launch('start', ['--backend', 'wasm-simd'], { PORT: '0' });
  const address = /http:\/\/127\.0\.0\.1:(\d+)\//;
  await vi.waitFor(() => expect(server.output.stdout).toMatch(address), { timeout: 60_000 });
  const [, port] = server.output.stdout.match(address);

  const client = await launch('client', ['--port', port, '--scheme', 'jarjar', '--backend', 'wasm'])
    .done;
  expect(client).toMatchObject({ code: 0, stderr: '' });
  expect(client.stdout).toMatch(/key pair .* on wasm-simd\n.*928 bytes\n.* on wasm\n.*1,024 bytes/);
  expect(client.stdout).toContain('unauthenticated');

  server.child.kill('SIGINT');
  const [, fingerprint] = client.stdout.match(/Fingerprint ([0-9a-f ]{19})\./);
  expect(await server.done).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(`JarJar key agreed, fingerprint ${fingerprint}`),
  });
});

test('a busy port gets a clear message', async () => {
  const { port } = await demoForThisTest();
  const { code, stderr } = await launch('start', ['--port', String(port)]).done;
  expect(code).toBe(1);
  expect(stderr).toMatch(new RegExp(`^Port ${port} is already in use\\. Choose another.*\n$`));
});

test.each([
  ['start', ['--port', '65536'], {}, '--port must be a whole number from 0 to 65535, got "65536"'],
  ['start', [], { PORT: '80a' }, 'PORT must be a whole number from 0 to 65535, got "80a"'],
  ['client', ['--scheme', 'NewHop'], {}, 'Unknown scheme "NewHop"'],
])('%s %j %j explains the mistake', async (command, options, env, message) => {
  const { code, stderr } = await launch(command, options, env).done;
  expect(code).toBe(1);
  expect(stderr).toContain(message);
  expect(stderr.trim()).not.toContain('\n');
});

test('the client says when the server has stopped', async () => {
  const stopped = await startDemo();
  await stopped.close();
  const { code, stderr } = await launch('client', ['--port', String(stopped.port)]).done;
  expect(code).toBe(1);
  expect(stderr).toContain('Is `npm start` running');
});
