/** The build embeds each module as text, or imports it where bytes cannot be compiled. */
declare module '*.wasm' {
  const module: string | WebAssembly.Module;
  export default module;
}
