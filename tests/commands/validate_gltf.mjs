// Prints the Khronos validator's report on the file that is named.
import { readFileSync } from "node:fs";
import process from "node:process";
import validator from "gltf-validator";

const report = await validator.validateBytes(new Uint8Array(readFileSync(process.argv[2])));
process.stdout.write(JSON.stringify(report));
