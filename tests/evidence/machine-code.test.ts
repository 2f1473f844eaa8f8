import { beforeAll, describe, expect, test } from 'vitest';
import { TARGET_NAMES, TARGETS } from '../../scripts/lib/addon-targets.js';
import { loadImage } from './support/image.js';
import { divisions, extensionsOnLoad, imports, loaderDemands } from './support/machine-code.js';
import { plantedLibrary } from './support/planted.js';

/** For `installTlsGroups`, and weak. On Windows they are looked up by name. */
const OPENSSL = [
  'ERR_clear_error',
  'EVP_default_properties_is_fips_enabled',
  'OSSL_PROVIDER_add_builtin',
  'OSSL_PROVIDER_available',
  'OSSL_PROVIDER_try_load',
];

/** What else each addon may import: the means to find those, to stay loaded, or to know the processor. */
const SYSTEM_IMPORTS = {
  'linux-x64': OPENSSL,
  'linux-arm64': [...OPENSSL, 'getauxval'],
  'win32-x64': ['GetModuleHandleA', 'GetModuleHandleExA', 'GetProcAddress'],
};

describe.each(TARGET_NAMES)('the committed addon for %s', (target) => {
  const isWindows = TARGETS[target].format === 'pe';
  let shipped: unknown;
  let planted: unknown;
  beforeAll(async () => {
    shipped = await loadImage(target);
    planted = await plantedLibrary(target);
  });

  test('holds no division', () => {
    expect(divisions(shipped)).toEqual([]);
    expect(divisions(planted)).toHaveLength(1);
  });

  test('imports next to nothing but Node-API and OpenSSL', async () => {
    const others = async (image) => (await imports(image)).filter((name) => !/^napi_/.test(name));
    expect(await imports(shipped)).toContain('napi_create_function');
    expect(await others(shipped)).toEqual(SYSTEM_IMPORTS[target]);
    expect(await others(planted)).toEqual(['getenv']);
  });

  test('runs nothing on loading that an old processor lacks', async () => {
    expect(await loaderDemands(shipped)).toEqual([]);
    expect(extensionsOnLoad(shipped)).toEqual([]);
    expect(await loaderDemands(planted)).toEqual([
      isWindows ? 'AddressOfEntryPoint' : 'INIT_ARRAY',
    ]);
    expect(extensionsOnLoad(planted)).toEqual([expect.stringMatching(/^(vzeroupper|aese)/)]);
  });
});
