// write-file-atomic loads crypto and worker_threads, which a start should not pay for until it writes.
export default {
  sync: (...values) => require("../node_modules/write-file-atomic/lib/index.js").sync(...values),
};
