export type { TlsGroup, TlsGroupOptions } from '../tls/provider.js';
export { installTlsGroups, tlsProviderPath } from '../tls/provider.js';
