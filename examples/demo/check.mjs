import { median } from "./median.mjs";

const found = median([1, 10, 2]);
console.log(found === 2 ? "ok" : `FAIL: the median of 1, 10 and 2 is 2, but got ${found}`);
process.exitCode = found === 2 ? 0 : 1;
