import { akcnSchemes } from './akcn.js';
import { frodoSchemes } from './frodo.js';
import { hybridSchemes } from './hybrid.js';
import { mlKemSchemes } from './ml-kem.js';
import { newHopeSchemes } from './newhope.js';

export const allSchemes = [
  ...hybridSchemes,
  ...mlKemSchemes,
  ...frodoSchemes,
  ...newHopeSchemes,
  ...akcnSchemes,
];

/** The name of a scheme in `schemes`. */
export type SchemeName = (typeof allSchemes)[number]['name'];

/** A named scheme, or its generic hybrid with X25519. Case is ignored at run time. */
export type KemName = SchemeName | `X25519+${SchemeName}`;
