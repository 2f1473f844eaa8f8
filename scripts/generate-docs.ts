// Rewrites the tables of schemes in the docs. Build the package first.
import { readFileSync, writeFileSync } from 'node:fs';
import { SCHEMES_PAGE, withCurrentTables } from './lib/scheme-tables.js';

writeFileSync(SCHEMES_PAGE, withCurrentTables(readFileSync(SCHEMES_PAGE, 'utf8')));
