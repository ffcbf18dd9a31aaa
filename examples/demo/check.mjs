import { median } from "./median.mjs";

const found = median([9, 100, 20]);
console.log(found === 20 ? "ok" : `FAIL: the median of 9, 100 and 20 is 20, but got ${found}`);
process.exitCode = found === 20 ? 0 : 1;
