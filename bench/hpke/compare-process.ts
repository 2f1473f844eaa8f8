import { compare } from './compare.js';

console.log(JSON.stringify(await compare(JSON.parse(process.argv[2] as string))));
