// npm run fit:scorer -- EVAL_FOLDER [--reuse]
// Fits the scorer that ships with the package, to every labelled corpus in the folder.
import { parseArgs } from 'node:util';
import { corporaIn, evalFolderOf, trainModels } from './corpora.js';
import { fitScorers, writeExamples } from './fit.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { out: { type: 'string', default: 'out/quality' }, reuse: { type: 'boolean', default: false } },
});
if (!positionals[0]) throw new Error('Give the folder of the corpora: npm run fit:scorer -- EVAL_FOLDER');
const folder = evalFolderOf(positionals[0]);
const corpora = corporaIn(folder);
await trainModels(corpora, values.out, values.reuse);
await writeExamples(folder, corpora, values.out, values.reuse);
await fitScorers(values.out, [{ path: 'src/clean/scorer/fitted.json' }]);
