// What the addon's build needs for the OpenSSL provider in native/tls.
import { allSchemes } from '../../src/families/catalog.js';
import { bareX25519 } from '../../src/families/hybrid.js';
import { type Group, listGroups } from '../../src/tls/groups.js';

/** These are linked once, and call the kernels of the build that the processor runs. */
export const PROVIDER_SOURCES = ['core', 'groups', 'key', 'operations', 'provider'].map(
  (name) => `native/tls/${name}.c`,
);

/** The initialiser of a `group_row` in native/tls/groups.c. */
function row({ name, id, securityBits, kind, withX25519, scheme }: Group): string {
  const found = allSchemes.find((definition) => definition.name === scheme);
  if (!found) throw new Error(`The TLS group ${name} names no scheme`);
  const { construction, parameters } = found;
  return `X("${name}",${[id, securityBits, kind, withX25519, construction]},{${parameters}})`;
}

/** The provider's table is made from the families' rows, so that it cannot drift from them. */
export const PROVIDER_FLAGS = [
  `-DEACH_GROUP(X)=${listGroups(true).map(row).join('')}`,
  `-DX25519_CONSTRUCTION=${bareX25519.construction}`,
];
