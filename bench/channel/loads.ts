// Each function puts one bounded load on a server, and checks every answer.
import assert from 'node:assert/strict';
import type { ServerProcess } from './server-process.js';
import type { Connection, Dial } from './transports.js';

/** Enough to keep both processes busy. */
export const CONCURRENCY = 16;

async function ping(connection: Connection): Promise<void> {
  await connection.send('ping');
  assert.equal(await connection.receive(), 'ping');
}

async function visit(dial: Dial): Promise<void> {
  const connection = await dial();
  await ping(connection);
  await connection.close();
}

/** Runs `task` `count` times, `width` at a time. */
async function repeat<Result>(count: number, width: number, task: () => Promise<Result>) {
  const results: Result[] = [];
  let started = 0;
  const lane = async (): Promise<void> => {
    while (started++ < count) results.push(await task());
  };
  await Promise.all(Array.from({ length: width }, lane));
  return results;
}

export interface Rate {
  readonly perSecond: number;
  /** Processor time for each connection or byte. */
  readonly serverMicroseconds: number;
  readonly clientMicroseconds: number;
}

async function rateOf(server: ServerProcess, units: number, load: () => Promise<unknown>) {
  const serverBefore = (await server.usage()).cpuMicroseconds;
  const clientBefore = process.cpuUsage();
  const start = performance.now();
  await load();
  const seconds = (performance.now() - start) / 1000;
  const { user, system } = process.cpuUsage(clientBefore);
  return {
    perSecond: units / seconds,
    serverMicroseconds: ((await server.usage()).cpuMicroseconds - serverBefore) / units,
    clientMicroseconds: (user + system) / units,
  } satisfies Rate;
}

export function connectionRate(
  server: ServerProcess,
  dial: Dial,
  count: number,
  width = CONCURRENCY,
): Promise<Rate> {
  return rateOf(server, count, () => repeat(count, width, () => visit(dial)));
}

export interface Transfer {
  readonly direction: 'upload' | 'download';
  readonly messageBytes: number;
}

export async function transferRate(
  server: ServerProcess,
  dial: Dial,
  { direction, messageBytes }: Transfer,
  totalBytes: number,
): Promise<Rate> {
  const connection = await dial();
  const count = totalBytes / messageBytes;
  const block = Buffer.alloc(messageBytes, 1);
  const rate = await rateOf(server, totalBytes, async () => {
    if (direction === 'upload') {
      await repeat(count, 1, () => connection.send(block));
      await connection.send('count');
      assert.equal(await connection.receive(), String(totalBytes));
    } else {
      await connection.send(`send ${count} ${messageBytes}`);
      for (let left = count; left > 0; left--) {
        assert.equal((await connection.receive())?.length, messageBytes);
      }
    }
  });
  await connection.close();
  return rate;
}

/** Opens `count` connections, and then has each of them echo. */
export async function holdOpen(server: ServerProcess, dial: Dial, count: number) {
  const before = await server.usage(true);
  const connections = await repeat(count, CONCURRENCY, dial);
  await Promise.all(connections.map(ping));
  const during = await server.usage(true);
  await Promise.all(connections.map((connection) => connection.close()));
  return { open: during.connections, liveBytesEach: (during.liveBytes - before.liveBytes) / count };
}

/** The server's memory after each tenth of `count` connections. */
export async function memoryOverTime(server: ServerProcess, dial: Dial, count: number) {
  const step = count / 10;
  const samples: { connections: number; liveBytes: number; residentBytes: number }[] = [];
  for (let connections = step; connections <= count; connections += step) {
    await connectionRate(server, dial, step);
    const { liveBytes, residentBytes } = await server.usage(true);
    samples.push({ connections, liveBytes, residentBytes });
  }
  return samples;
}
