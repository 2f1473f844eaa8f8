// Installs the pinned tools that the checks use, and prints the path of the newest Node.
import { CLANG_FORMAT, EMSCRIPTEN, ensureTool, NEWEST_NODE } from './lib/toolchain.js';

await ensureTool(EMSCRIPTEN);
await ensureTool(CLANG_FORMAT);
console.log(await ensureTool(NEWEST_NODE));
