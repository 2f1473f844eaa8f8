// tls-config.
import type { Command } from './command.js';
import { print } from './files.js';

/** Within quotes, OpenSSL takes `$` and `#` as they are, but a line break has to stand outside. */
function quoted(path: string): string {
  return `"${path.replace(/["\\]/g, '\\$&').replaceAll('\n', '"\\n"')}"`;
}

/** The name under which the module is loaded chooses its groups: see native/tls/provider.h. */
function configuration(path: string, research: boolean): string {
  const names = ['lattice-kem', ...(research ? ['lattice-kem-research'] : [])];
  return `# Adds the TLS groups of lattice-kem to OpenSSL 3. Name this file in OPENSSL_CONF.
openssl_conf = openssl_init
config_diagnostics = 1

[openssl_init]
providers = providers

[providers]
default = default_provider
${names.map((name) => `${name} = lattice_kem_provider`).join('\n')}

# Once any provider is named here, OpenSSL no longer loads its own unasked.
[default_provider]
activate = 1

[lattice_kem_provider]
module = ${quoted(path)}
activate = 1
`;
}

export const tlsConfig: Command = {
  options: ['research'],
  async run({ research = false }) {
    const { tlsProviderPath } = await import('../entries/tls.js');
    return print(configuration(tlsProviderPath(), research));
  },
};
