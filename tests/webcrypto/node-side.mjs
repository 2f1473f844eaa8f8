// Prints what Node's own WebCrypto makes of the table.
import { runCalls } from './calls.mjs';

const platform = { subtle: crypto.subtle, supports: (...args) => SubtleCrypto.supports(...args) };
console.log(JSON.stringify(await runCalls(platform, process.argv[2])));
