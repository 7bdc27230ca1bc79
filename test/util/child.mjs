import { answerParent } from '../../dist/util/subprocess.js';

answerParent('training', async ({ act }, report) => {
  report(act);
  if (act === 'throw') throw new Error('no luck');
  if (act === 'exit') process.exit(7);
  while (act === 'spin');
  return `did ${act}`;
});
