import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import type { Reply, Request, Usage } from './server.js';
import { type Dial, dialer, type Endpoint, type Transport } from './transports.js';

/** A server in a process of its own, so that its time and memory are not mixed with the client's. */
export class ServerProcess {
  readonly #child: ChildProcess = fork(new URL('./server.ts', import.meta.url), {
    execArgv: [...process.execArgv, '--expose-gc'],
    serialization: 'advanced',
  }).on('exit', (code, signal) => {
    if (code !== 0) throw new Error(`The benchmark's server ended with ${signal ?? code}.`);
  });

  async start(transport: Transport): Promise<Dial> {
    return dialer(transport, (await this.#ask({ listen: transport })) as Endpoint);
  }

  async usage(collect = false): Promise<Usage> {
    return (await this.#ask({ usage: { collect } })) as Usage;
  }

  stop(): void {
    this.#child.disconnect();
  }

  async #ask(request: Request): Promise<Reply> {
    this.#child.send(request);
    return (await once(this.#child, 'message'))[0];
  }
}
