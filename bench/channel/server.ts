// The server's process. Any error ends it, and with it the benchmark.
import { setImmediate as nextTask } from 'node:timers/promises';
import { type Connection, type Endpoint, listen, type Transport } from './transports.js';

export interface Usage {
  readonly cpuMicroseconds: number;
  /** The JavaScript heap and the buffers outside it. */
  readonly liveBytes: number;
  readonly residentBytes: number;
  readonly connections: number;
}

export type Request = { listen: Transport } | { usage: { collect: boolean } };
export type Reply = Endpoint | Usage;

let connections = 0;

/** Counts bytes. `count` asks for the total, `send <n> <size>` for n messages; other text echoes. */
async function serve(connection: Connection): Promise<void> {
  connections++;
  let received = 0;
  for (;;) {
    const message = await connection.receive();
    if (message === undefined) break;
    if (typeof message !== 'string') {
      received += message.length;
    } else if (message.startsWith('send ')) {
      const [count = 0, size = 0] = message.split(' ').slice(1).map(Number);
      const block = Buffer.alloc(size, 1);
      for (let sent = 0; sent < count; sent++) await connection.send(block);
    } else {
      await connection.send(message === 'count' ? String(received) : message);
    }
  }
  connections--;
}

async function usage(collect: boolean): Promise<Usage> {
  // Buffers are freed only after the collection that finds them dead.
  for (let pass = 0; collect && pass < 3; pass++) {
    globalThis.gc?.();
    await nextTask();
  }
  const { user, system } = process.cpuUsage();
  const { heapUsed, external, rss } = process.memoryUsage();
  const liveBytes = heapUsed + external;
  return { cpuMicroseconds: user + system, liveBytes, residentBytes: rss, connections };
}

process.on('message', async (request: Request) => {
  const reply = 'listen' in request ? listen(request.listen, serve) : usage(request.usage.collect);
  process.send?.(await reply);
});
process.on('disconnect', () => process.exit());
