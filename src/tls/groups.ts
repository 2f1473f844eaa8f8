// The TLS groups. The build makes the provider's table from these rows and the families' own.
import type { SchemeName } from '../families/catalog.js';

/** Mirrors `tls_group_kind` in native/tls/groups.h. */
export enum GroupKind {
  MlKem,
  FrodoKem,
  Research,
}

/**
 * A row with a second code point has a twin, `x25519_<name>`, whose shares and secret are X25519's
 * followed by the scheme's. OpenSSL compares the bits with its security level.
 */
type Row = readonly [name: string, scheme: SchemeName, bits: number, id: number, twinId?: number];

/** RFC 10024, and IANA's registry of TLS supported groups. */
const ML_KEM_ROWS: readonly Row[] = [
  ['X25519MLKEM768', 'X25519MLKEM768', 192, 0x11ec],
  ['MLKEM512', 'ML-KEM-512', 128, 0x0200],
  ['MLKEM768', 'ML-KEM-768', 192, 0x0201],
  ['MLKEM1024', 'ML-KEM-1024', 256, 0x0202],
];

/** Private-use code points: those of oqs-provider in July 2026, but 0xfe80 and 0xfe81 are ours. */
const FRODO_KEM_ROWS: readonly Row[] = [
  ['frodo640aes', 'FrodoKEM-640-AES', 128, 0xfe23, 0xfe25],
  ['frodo640shake', 'FrodoKEM-640-SHAKE', 128, 0xfe26, 0xfe28],
  ['frodo976aes', 'FrodoKEM-976-AES', 192, 0xfe29, 0xfe80],
  ['frodo976shake', 'FrodoKEM-976-SHAKE', 192, 0xfe2c, 0xfe81],
  ['frodo1344aes', 'FrodoKEM-1344-AES', 256, 0xfe2f],
  ['frodo1344shake', 'FrodoKEM-1344-SHAKE', 256, 0xfe31],
];

/** Private-use code points of our own. No standard gives these a level, so they claim X25519's. */
const RESEARCH_ROWS: readonly Row[] = [
  ['newhope', 'NewHope-USENIX', 128, 0xfe90, 0xfe91],
  ['newhope1024q3329', 'NewHope-1024-Q3329-CPA', 128, 0xfe92, 0xfe93],
  ['akcne81024q7681', 'AKCN-E8-1024-Q7681-CPA', 128, 0xfe94, 0xfe95],
  ['frodorecommended', 'Frodo-Recommended', 128, 0xfe96, 0xfe97],
];

export interface Group {
  readonly name: string;
  readonly id: number;
  readonly scheme: SchemeName;
  readonly securityBits: number;
  readonly kind: GroupKind;
  readonly withX25519: boolean;
}

function groupsOf(kind: GroupKind, rows: readonly Row[]): Group[] {
  return rows.flatMap(([name, scheme, securityBits, id, twinId]) => {
    const alone = { name, id, scheme, securityBits, kind, withX25519: false };
    if (twinId === undefined) return [alone];
    return [alone, { ...alone, name: `x25519_${name}`, id: twinId, withX25519: true }];
  });
}

export function listGroups(research: boolean): Group[] {
  return [
    ...groupsOf(GroupKind.MlKem, ML_KEM_ROWS),
    ...groupsOf(GroupKind.FrodoKem, FRODO_KEM_ROWS),
    ...groupsOf(GroupKind.Research, research ? RESEARCH_ROWS : []),
  ];
}
