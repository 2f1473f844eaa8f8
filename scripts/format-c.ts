// Formats the C sources, or with --check fails if that would change them.
import { run } from './lib/process.js';
import { CLANG_FORMAT, ensureTool } from './lib/toolchain.js';

const listing = await run('git', ['ls-files', '-co', '--exclude-standard', '*.c', '*.h']);
const mode = process.argv.includes('--check') ? ['--dry-run', '--Werror'] : ['-i'];
await run(await ensureTool(CLANG_FORMAT), [...mode, ...listing.trim().split('\n')]);
