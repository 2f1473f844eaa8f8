// Which form of a SIMD module the package compiles. It runs in Node and in pages.

/** What the package's probe gets from an engine whose multiply-add rounds twice. */
function unfusedAnswer(a, b) {
  const [x, y] = [a, b].map((lane) => new Float64Array(new Uint16Array(4).fill(lane).buffer)[0]);
  return new Int16Array(Float64Array.of(x * y + y).buffer)[0];
}

/**
 * Must run before the first scheme loads. Gives a set that gains 'relaxed' or 'strict' for each SIMD
 * module that is instantiated. Unless `mayFuse`, the engine seems to round twice.
 */
export function watchSimdForms(mayFuse) {
  const [forms, fusionProbes] = [new Set(), new WeakSet()];
  WebAssembly.Module = new Proxy(WebAssembly.Module, {
    construct(Module, [bytes]) {
      const module = new Module(bytes);
      if (bytes.length < 100 && bytes.join().includes('253,135,2')) fusionProbes.add(module);
      return module;
    },
  });
  WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
    construct(Instance, [module]) {
      if (!mayFuse && fusionProbes.has(module)) return { exports: { f: unfusedAnswer } };
      const instance = new Instance(module);
      // Only the strict form still has its section of edits.
      const hasEdits = WebAssembly.Module.customSections(module, '').length > 0;
      if (instance.exports.run) forms.add(hasEdits ? 'strict' : 'relaxed');
      return instance;
    },
  });
  return forms;
}
