import { defineCommand } from '../command.js';
import { rejectsSettings } from '../rejects.js';
import { integer, text, toggle, type ValuesOf } from '../setting.js';
import { backendSettings, cleaningSettings } from '../settings/cleaning.js';
import { FILES_ARGUMENT, fileSettings, inputsOf } from '../settings/mapping.js';
import { reviewsSettings } from '../settings/reviews.js';
import { trainingSettings } from '../settings/training.js';

const settings = {
  model: text('The model file (default: train on the input first)', { placeholder: 'FILE' }),
  out: text(
    'JSON Lines with findings, or, if named .csv, .tsv, .xlsx, .parquet or .xml, your file with the mended values (default: stdout)',
    {
      placeholder: 'FILE',
    },
  ),
  writeBack: toggle('Write your file with the mended values whatever --out is named, as for JSON or stdout'),
  verbatim: toggle('In a CSV, put no apostrophe before a cell that a spreadsheet would run: for an importer'),
  changes: text('A CSV of each change, applied or not, with its evidence and a column for your decision', {
    placeholder: 'FILE',
  }),
  ...reviewsSettings,
  explain: toggle('Give each finding its main reasons, in plain words'),
  ...rejectsSettings,
  ...cleaningSettings,
  ...fileSettings,
  processes: integer('Cleaning processes (default: one for each core, fewer for a small input)', { min: 1, max: 256 }),
  ...backendSettings,
  ...trainingSettings,
};
export type CleanValues = ValuesOf<typeof settings>;

export const clean = defineCommand({
  name: 'clean',
  summary: 'Find and mend the disagreements between texts and their tables',
  arguments: FILES_ARGUMENT,
  settings,
  examples: [
    'l2ga clean crawl.csv --out corrected.csv --changes changes.csv',
    'l2ga clean products.xlsx --sheet Laptops --out corrected.xlsx',
    'l2ga clean crawl.csv --reviews changes.csv --out corrected.csv',
    'l2ga clean pairs.jsonl --model shop.model --out cleaned.jsonl',
  ],
  async run(values, args, flags) {
    const { cleanFiles } = await import('../clean-files.js');
    return cleanFiles(inputsOf(args), values, flags);
  },
});
