// The channel under load on loopback, beside Node's own TLS 1.3.
import { PARTS } from './channel/parts.js';
import { ServerProcess } from './channel/server-process.js';
import { type Subject, selectParts } from './lib/subject.js';

export default {
  summary: `[${Object.keys(PARTS).join(' | ')}]...  the channel on loopback, beside TLS 1.3`,
  async run({ words, builds, seconds, show, note }) {
    note(`The channel runs on ${builds[0].name}.`);
    for (const name of selectParts(words, Object.keys(PARTS))) {
      const server = new ServerProcess();
      const run = {
        server,
        scheme: 'X-Wing',
        quick: seconds === 0,
        build: builds[0],
      } as const;
      const { title, rows } = await (PARTS[name] as (typeof PARTS)[string])(run).finally(() =>
        server.stop(),
      );
      note(title);
      show([Object.keys(rows[0] ?? {}), ...rows.map((row) => Object.values(row).map(String))]);
    }
  },
} satisfies Subject;
