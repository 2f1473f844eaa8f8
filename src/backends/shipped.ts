// Apart from the code that loads modules, because public declarations reach these types and must
// compile without the DOM's.

/** A module as the build ships it: text, or a `WebAssembly.Module` where bytes cannot be compiled. */
export type ShippedModule = string | object;

/** Imports a module on demand. The build turns each import into a chunk of its own. */
export type WasmImport = () => Promise<{ default: ShippedModule }>;
