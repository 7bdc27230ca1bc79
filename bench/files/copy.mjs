// Reads a file, mends one product in ten and writes it back, with no model. Prints what that took.
import { readEntries } from '../../dist/files/read-pairs.js';
import { WriteBack } from '../../dist/files/write-back.js';

const [input, out] = process.argv.slice(2);
const started = process.cpuUsage();
const copy = await WriteBack.open({ out });
let pairs = 0;
for await (const entries of readEntries([input], { isForWriteBack: true, onReject() {} })) {
  for (const entry of entries) {
    const { pair } = entry;
    const changed = pair !== undefined && pairs++ % 10 === 0;
    const item = changed && pair.mr.length - 1;
    const findings = changed
      ? [{ slot: pair.mr[item].slot, item, tableValue: pair.mr[item].value, textValue: 'new', applied: true }]
      : [];
    const [leftAlone] = await copy.write(entry, pair && { ...pair, findings, changed });
    if (leftAlone) throw new Error(leftAlone.reason);
  }
}
await copy.finish();
await copy.close();
const { user, system } = process.cpuUsage(started);
console.log(
  JSON.stringify({ pairs, seconds: (user + system) / 1e6, megabytes: process.resourceUsage().maxRSS / 1024 }),
);
